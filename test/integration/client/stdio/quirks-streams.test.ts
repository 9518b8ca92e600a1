import { beforeAll, describe, expect, test } from "vitest";
import { cli } from "../../../support/cli.js";
import {
  calling,
  codesOf,
  findingsOf,
  mock,
  namesOf,
  probeMocks,
  says,
  text,
} from "../../../support/mock-servers.js";

const PONG = { content: [text("ping {}")], isError: false, channel: "result" };

describe("odd bytes and framing on stdout", () => {
  const WIDE = "é漢😀😀😀\u2028end";
  const NOISY = {
    banner: { banner: "Stock service 4.2 is up\n" },
    log: { before: "handling a request\n" },
    json: { banner: '{"level":30,"msg":"up"}\n' },
    scalar: { banner: "4217\nnull\n" },
    colour: { banner: "\u001b[32mlistening\u001b[0m\n" },
    glued: { before: "working..." },
    braces: { before: "state={open} " },
    trailing: { after: " done in 3 ms\n" },
  };
  const QUIET = {
    plain: {},
    crlf: { after: "\r\n" },
    trickle: { trickle: true, replies: { ping: says(WIDE) } },
  };
  let code, paths;
  beforeAll(async () => {
    const others = { bom: { banner: "\ufeff" }, blank: { after: "\n\n" } };
    const args = [...calling("ping"), "--timeout", "10000"];
    ({ code, paths } = await probeMocks({ ...QUIET, ...NOISY, ...others }, args));
  });

  test("leave the exit status 0", () => expect(code).toBe(0));

  test.each([...Object.keys(NOISY), "plain", "crlf", "bom", "blank"])(
    "the server %s is listed and called",
    (name) => {
      expect(namesOf(paths[name])).toEqual(["ping"]);
      expect(paths[name].calls).toMatchObject([PONG]);
    },
  );

  test.each(Object.keys(QUIET))("the server %s has no finding", (name) => {
    expect(paths[name].findings).toEqual([]);
  });

  test.each([
    ["banner", "Stock service 4.2 is up"],
    ["log", "handling a request"],
    ["json", '{"level":30,"msg":"up"}'],
    ["scalar", "4217"],
    ["colour", "listening"],
    ["glued", "working..."],
    ["braces", "state={open}"],
    ["trailing", "done in 3 ms"],
  ])("one stdout_noise finding on %s quotes %s", (name, quoted) => {
    expect(findingsOf(paths[name], "stdout_noise")).toMatchObject([
      { severity: "warning", message: expect.stringContaining(quoted) },
    ]);
  });

  test.each(["glued", "bom"])("%s, where an SDK's client would time out, is an error", (name) => {
    expect(codesOf(paths[name].findings)).toEqual(["error broken_framing", "warning stdout_noise"]);
  });

  test("a byte-order mark is quoted in a form that can be seen", () => {
    const [{ message }] = findingsOf(paths.bom, "stdout_noise");
    expect(message).toMatch(/feff|byte-order mark|BOM/i);
  });

  test("a character that is split between two writes arrives whole", () => {
    expect(paths.trickle.calls[0].content).toEqual([text(WIDE)]);
  });

  test("a server's escape codes don't reach the terminal", async () => {
    const server = mock({ ...NOISY.colour, replies: { ping: says("\u001b[2Jcleared") } });
    const args = ["probe", "--server", server.command, "--only", "calls", ...calling("ping")];
    const { stdout } = await cli(args);
    expect(stdout).toMatch(/cleared.*listening/s);
    expect(stdout).not.toContain("\u001b");
  });
});

describe("much output", () => {
  let result;
  beforeAll(async () => {
    const flood = (stream) => ({ flood: { stream, bytes: 300e6 } });
    // A rig that kept either flood would run out of this heap.
    const env = { NODE_OPTIONS: "--max-old-space-size=200" };
    const servers = { stderr: flood("stderr"), stdout: flood("stdout") };
    result = await probeMocks(servers, calling("ping"), { env, only: "calls" });
  });

  test.each(["stderr", "stdout"])("the call returns after 300 MB on %s", (name) => {
    expect(result.code).toBe(0);
    expect(result.paths[name].calls).toMatchObject([PONG]);
  });

  test("only stdout's is a finding, and neither is passed on", () => {
    expect(result.paths.stderr.findings).toEqual([]);
    expect(codesOf(result.paths.stdout.findings)).toEqual(["warning stdout_noise"]);
    expect(result.stdout.length + result.stderr.length).toBeLessThan(20_000);
  });
});
