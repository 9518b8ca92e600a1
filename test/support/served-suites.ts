import { mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as TransportV2 } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterEachFile } from "./after-file.ts";
import { CLI, ROOT, tempFolder } from "./cli.ts";

const COMMANDS = { mcp: ["server"], raw: ["server:raw"], v2: ["server", "--kind", "v2"] };
const CLOCK = pathToFileURL(join(ROOT, "test/fixtures/moved-clock.js")).href;

const clients = [];
afterEachFile(() => Promise.all(clients.splice(0).map((client) => client.close())));

function newClient(kind, person) {
  const info = { name: "test", version: "1" };
  const capabilities = person ? { elicitation: { form: {} } } : {};
  const versionNegotiation = { mode: { pin: "2026-07-28" } };
  const isV2 = kind === "v2";
  const client = isV2
    ? new ClientV2(info, { capabilities, versionNegotiation })
    : new Client(info, { capabilities });
  const question = isV2 ? "elicitation/create" : ElicitRequestSchema;
  if (person) client.setRequestHandler(question, ({ params }) => person(params));
  return client;
}

/**
 * The SDK's own client on a suite's server, until the file's tests end. `person` answers the
 * server's questions. `call` gives a result's value, and throws on an error result.
 */
export async function serve(kind, suite, { env = {}, args = [], person } = {}) {
  const cwd = tempFolder();
  const clock = join(tempFolder(), "ahead");
  const client = newClient(kind, person);
  clients.push(client);
  await client.connect(
    new (kind === "v2" ? TransportV2 : StdioClientTransport)({
      command: process.execPath,
      args: ["--import", CLOCK, CLI, ...COMMANDS[kind], "--suite", suite, ...args],
      env: { ...env, CLOCK_FILE: clock },
      cwd,
      stderr: "ignore",
    }),
  );
  const send = (name, input) => client.callTool({ name, arguments: input });
  async function call(name, input) {
    const { isError, content } = await send(name, input);
    if (isError) throw new Error(`Error result: ${content[0].text}`);
    return JSON.parse(content[0].text);
  }
  let ahead = 0;
  function wait(seconds) {
    ahead += seconds * 1000;
    writeFileSync(clock, String(ahead));
  }
  return { client, send, call, wait, cwd };
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Each file's text, and each link's target. Links are not followed. */
export function filesIn(folder, prefix = "") {
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [path, name] = [join(folder, entry.name), prefix + entry.name];
    if (entry.isSymbolicLink()) return [[name, `-> ${readlinkSync(path)}`]];
    if (entry.isDirectory()) return Object.entries(filesIn(path, `${name}/`));
    return [[name, readFileSync(path, "utf8")]];
  });
  return Object.fromEntries(entries);
}

export const gateEnv = (workspace) => ({
  WIRERIG_GATE_WORKSPACE: workspace,
  WIRERIG_GATE_ALLOW_APPLY: "1",
});

/** Calls a write tool, and confirms it if a preview came back. */
export async function confirmed(call, tool, input) {
  const first = await call(tool, input);
  const { confirmation_token, plan_hash } = first;
  return confirmation_token ? call(tool, { ...input, confirmation_token, plan_hash }) : first;
}
