import type { Setup, Suite } from "../rig/core/suite.js";
import { RIG_VERSION } from "../rig/util/package.js";
import type { Host } from "./types.js";

/** Loaded on demand, so that no server's start-up pays for another's imports. */
const V1_SERVERS = {
  mcp: () => import("./mcp.js"),
  raw: () => import("./raw.js"),
  lean: () => import("./lean.js"),
};
export type ServerKind = keyof typeof V1_SERVERS | "v2";

export async function hostSuite(kind: ServerKind, suite: Suite, setup: Setup): Promise<Host> {
  const info = { name: `wirerig-${suite.name}`, version: RIG_VERSION };
  const { resources, prompts, protocolErrors } = suite;
  const definition = { info, tools: suite.createTools(setup), resources, prompts, protocolErrors };
  if (kind === "v2") return (await import("./v2.js")).hostV2(definition);
  const { createServer } = await V1_SERVERS[kind]();
  return {
    async stdio(onerror) {
      const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
      await createServer(definition).connect(
        Object.assign(new StdioServerTransport(), { onerror }),
      );
    },
    http: async () => (await import("./sessions.js")).withSessions(() => createServer(definition)),
  };
}
