import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CLI, cli, recordsIn, startCli, startProgram, tempFolder } from "../../support/cli.js";
import { stillRunning } from "../../support/commands-processes.js";
import { folderOf, recordMakers, scripted } from "../../support/edited-records.js";
import { mock } from "../../support/mock-servers.js";
import { request } from "../../support/proxy.js";
import { filesIn, writeFiles } from "../../support/served-suites.js";

const PING = request(1, "ping", {});
const EXPERIMENT = ["experiment", "--model", "scripted", "--condition", "direct"];

/** A folder of records in which one condition is worse. */
let worse;
beforeAll(async () => {
  const { repeats } = await recordMakers();
  worse = folderOf([repeats("direct", 10, 10), repeats("broken", 0, 10)]);
});

const proxyTo = ({ entry }, ...flags) => ["proxy", ...flags, "--", entry.command, ...entry.args];
const leftOf = (server) => stillRunning(server.starts().map(({ pid }) => pid));

/** Runs a command whose `streams` have no reader. Its input stays open. */
function unread(args, { streams = ["stdout"], input = "" } = {}) {
  const { child, done } = startCli(args);
  for (const name of streams) child[name].destroy();
  child.stdin.write(input);
  return done;
}

/** Runs a command after the shell line `setup`. Its input stays open. */
function after(setup, args, { input = "", ...options } = {}) {
  const words = ["-c", `${setup}; exec "$@"`, "sh", process.execPath, CLI, ...args];
  const { child, done } = startProgram("sh", words, options);
  child.stdin.write(input);
  return done;
}

/** No file may pass this size. Like a disk that fills, it takes the part of a write that fits. */
const limit = (bytes) => `ulimit -f ${Math.ceil(bytes / 512)}`;

function expectOneError({ code, stderr }, pattern) {
  expect(stderr.match(/^error: .*/gm)).toEqual([expect.stringMatching(pattern)]);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(code).toBe(2);
}

describe("a closed pipe", () => {
  test("is no failure, and a gate that fails still exits 1", async () => {
    expect(await unread(["report", worse])).toMatchObject({ code: 0, stderr: "" });
    const gate = ["report", worse, "--fail-on", "worse"];
    const { code, stderr } = await unread(gate);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: .*worse\.\n$/)]);
    expect((await unread(gate, { streams: ["stdout", "stderr"] })).code).toBe(1);
  });

  test("costs an experiment no run", async () => {
    const { code, cwd } = await unread([...EXPERIMENT, "--n", "3", "--out", "."], {
      streams: ["stdout", "stderr"],
    });
    expect([code, recordsIn(cwd).length]).toEqual([0, 3]);
  });

  test.each(["server", "server:raw"])("ends %s quietly", async (command) => {
    expect(await unread([command], { input: PING })).toMatchObject({ code: 0, stderr: "" });
  });

  test.each([[[]], [["--fault", "crash:call=9"]]])(
    "ends the proxy and its server, given %j",
    async (flags) => {
      const server = mock({ flood: { stream: "stdout", bytes: 1e6 } });
      const result = await unread(proxyTo(server, ...flags), { input: PING });
      expect(result).toMatchObject({ code: 0, stderr: "" });
      expect([server.starts().length, leftOf(server)]).toEqual([1, []]);
    },
  );
});

describe.runIf(existsSync("/dev/full"))("a full disk behind stdout", () => {
  const FULL = "exec > /dev/full";

  test.each(["--help", "smoke --model scripted", "server --http 0"])(
    "ends %s with one line",
    async (command) => {
      expectOneError(await after(FULL, command.split(" ")), /stdout \(ENOSPC/);
    },
  );

  test("ends the proxy and its server", async () => {
    const server = mock();
    expectOneError(await after(FULL, proxyTo(server), { input: PING }), /stdout \(ENOSPC/);
    expect([server.starts().length, leftOf(server)]).toEqual([1, []]);
  });

  test("leaves a failed gate its exit status", async () => {
    expect((await after(FULL, ["report", worse, "--fail-on", "worse"])).code).toBe(1);
  });
});

describe("a disk that fills part-way", () => {
  test("doesn't cut a redirected report short in silence", async () => {
    expectOneError(await after(`${limit(512)}; exec > out.md`, ["report", worse]), /stdout/);
  });

  test.each([
    ["report.md", () => ["report", worse, "--out", "report.md"]],
    ["probe.json", () => ["probe", "--only", "definitions", "--condition", "direct", "--out", "."]],
  ])("leaves the old %s, and nothing beside it", async (name, args) => {
    const cwd = writeFiles(tempFolder(), { [name]: "old" });
    expectOneError(await after(limit(512), args(), { cwd }), name);
    expect(filesIn(cwd)).toEqual({ [name]: "old" });
  });

  test("keeps whole records only, and --resume makes the rest", async () => {
    const { size } = statSync(join((await scripted()).out, "records.jsonl"));
    const out = tempFolder();
    const args = [...EXPERIMENT, "--n", "3", "--out", out];
    expectOneError(await after(limit(1.5 * size), args), /records\.jsonl.*--resume/);
    expect([readdirSync(out), recordsIn(out).length]).toEqual([["records.jsonl"], 1]);
    expect((await cli([...args, "--resume"])).code).toBe(0);
    expect(
      recordsIn(out)
        .map(({ repeat }) => repeat)
        .sort(),
    ).toEqual([0, 1, 2]);
  });

  test("ends the proxy's log on a whole line, and the proxy goes on", async () => {
    const input = PING + request(2, "ping", { query: "long ".repeat(200) });
    const args = ["proxy", "--log", "log.jsonl", "--", "head", "-n", "2"];
    const { code, stdout, stderr, cwd } = await after(limit(512), args, { input });
    expect([code, stdout]).toEqual([0, input]);
    expect(stderr).toMatch(/^warning: The log ends here.*\n$/);
    expect(JSON.parse(readFileSync(join(cwd, "log.jsonl"), "utf8")).from).toBe("client");
  });

  test("leaves none of a suite's temporary files", async () => {
    const env = { TMPDIR: tempFolder() };
    const args = ["smoke", "--suite", "helpdesk", "--model", "scripted"];
    expectOneError(await after(limit(512), args, { env }), /Free some space/);
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  test("leaves no part of a file in converge's workspace", async () => {
    const files = { "c.yaml": `files: {big: ${"x".repeat(2000)}}` };
    const cwd = writeFiles(tempFolder(), files);
    const { code, stdout } = await after(limit(512), ["converge", "apply", "c.yaml"], { cwd });
    expect([code > 0, stdout]).toEqual([true, expect.stringContaining("EFBIG")]);
    expect(filesIn(cwd)).toEqual(files);
  });
});
