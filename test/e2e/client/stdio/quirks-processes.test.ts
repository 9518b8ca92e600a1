import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { ROOT, startCli } from "../../../support/cli.js";
import { stillRunning } from "../../../support/commands-processes.js";
import {
  calling,
  codesOf,
  mock,
  namesOf,
  probe,
  shellWords,
  targets,
  text,
  tool,
} from "../../../support/mock-servers.js";

const WRAPPER = shellWords(process.execPath, join(ROOT, "test/fixtures/mock-wrapper.js"));
const wrapped = (server) => ({ ...server, command: `${WRAPPER} ${server.command}` });
const inShell = (server) => ({ ...server, command: `sh -c "${server.command}; true"` });

/** Each server's process and its parent's. Any that are left are ended after the test. */
function pidsOf(...servers) {
  const pids = servers.flatMap(({ starts }) =>
    starts().flatMap(({ pid, parent }) => [pid, parent]),
  );
  onTestFinished(() => {
    for (const { pid } of stillRunning(pids)) process.kill(pid, "SIGKILL");
  });
  return pids;
}

describe("servers that won't stop", () => {
  test("none outlives the probe, whether bare, in a wrapper or in a shell", async () => {
    const stubborn = () => mock({ stubborn: true });
    const servers = { bare: stubborn(), npx: wrapped(stubborn()), sh: inShell(stubborn()) };
    const { code, probe: found } = await probe([...targets(servers), ...calling("ping")], {
      only: "calls",
    });
    const pids = pidsOf(...Object.values(servers));
    expect(code).toBe(0);
    expect(found.paths.map(({ calls }) => calls[0].isError)).toEqual([false, false, false]);
    expect(pids).toHaveLength(6);
    expect(stillRunning(pids)).toEqual([]);
  });

  test.each(["SIGINT", "SIGTERM", "SIGQUIT"])(
    "none outlives %s in the middle of a call",
    async (signal) => {
      const server = wrapped(mock({ stubborn: true, replies: { ping: { silent: true } } }));
      const args = ["probe", "--only", "calls", "--server", server.command, ...calling("ping")];
      const { child, done } = startCli(args);
      await vi.waitFor(() => expect(server.calls()).toHaveLength(1), 60_000);
      const pids = pidsOf(server);
      child.kill(signal);
      expect((await done).code).not.toBe(0);
      expect(stillRunning(pids)).toEqual([]);
    },
  );
});

describe("servers that don't start, or don't last", () => {
  let result;
  beforeAll(async () => {
    const stderr = `FIRST WORDS\n${"at some frame of a long stack\n".repeat(9000)}No database\n`;
    const servers = {
      dies: mock({ dies: { code: 42, stderr } }),
      quits: mock({ dies: { code: 0, stderr: "Usage: stock DIR\n" } }),
      missing: { command: "./no-such-program --flag" },
      crashes: mock({ tools: [tool("boom"), tool("ping")], exitOn: "boom" }),
      fine: mock({ tools: [tool("boom"), tool("ping")] }),
    };
    result = await probe([...targets(servers), ...calling("boom", "ping")]);
  });

  test("exit 1, with the exit code and only the end of stderr", () => {
    expect(result.code).toBe(1);
    expect(result.paths.dies.status).toBe("failed");
    for (const message of [result.paths.dies.error, result.stderr]) {
      expect(message).toMatch(/code 42.*No database/s);
      expect(message).not.toContain("FIRST WORDS");
    }
  });

  test("an exit with code 0 is a failure too", () => {
    expect(result.paths.quits.status).toBe("failed");
    expect(result.paths.quits.error).toMatch(/code 0.*Usage: stock DIR/s);
  });

  test("a program that doesn't exist is named", () => {
    expect(result.paths.missing.status).toBe("failed");
    expect(result.paths.missing.error).toContain("no-such-program");
  });

  test("a call that kills the server doesn't hide the next call", () => {
    expect(result.paths.crashes.calls).toMatchObject([
      { isError: true, channel: "transport" },
      { isError: false, content: [text("ping {}")] },
    ]);
    expect(codesOf(result.paths.crashes.findings)).toEqual(["error call_failed"]);
  });

  test("a server that dies in a call has its exit code reported", () => {
    expect(result.paths.crashes.findings[0].message).toContain("code 7");
  });

  test("a working server is still probed, though the baseline failed", () => {
    expect(result.paths.fine).toMatchObject({ status: "ok", findings: [] });
    expect(namesOf(result.paths.fine)).toEqual(["boom", "ping"]);
  });
});
