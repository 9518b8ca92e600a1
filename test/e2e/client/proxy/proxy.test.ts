import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { CLI, startCli, tempFolder } from "../../../support/cli.js";
import { stillRunning } from "../../../support/commands-processes.js";
import { done, jsonLines, ledger } from "../../../support/ledger.js";
import { mock, probe, textOf } from "../../../support/mock-servers.js";
import { piped, request } from "../../../support/proxy.js";

async function connect(flags, server) {
  const client = new Client({ name: "test", version: "1" });
  const args = [CLI, "proxy", ...flags, "--", ...server.argv];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  const call = (name, key) =>
    client.callTool({ name, arguments: { key } }).then(textOf, ({ message }) => message);
  return { client, call };
}

test("the SDK's client meets each fault in turn, and probe --calls reads the log", async () => {
  const server = ledger();
  const log = join(tempFolder(), "frames.jsonl");
  const faults = ["--fault", "rpc-error:call=2,empty:call=3", "--fault", "crash-after:call=5"];
  const { call } = await connect([...faults, "--log", log], server);
  const read = [];
  for (const key of "abcadd") read.push(await call("write", key));
  expect(read).toEqual([
    done("write", "a"),
    "MCP error -32603: Internal error",
    "",
    done("write", "a"),
    "MCP error -32000: Connection closed",
    "Not connected",
  ]);
  expect(server.events("ran").map(({ key }) => key)).toEqual([..."acad"]);
  expect(stillRunning([server.events("start")[0].pid])).toEqual([]);

  const frames = jsonLines(log);
  const from = (sender) => frames.filter((frame) => frame.from === sender);
  expect(from("proxy").map(({ fault, id }) => `${fault} ${id}`)).toEqual([
    "rpc-error 2",
    "empty 3",
    "crash-after 5",
  ]);
  // The log has what the server wrote, and not what the faults made of it.
  expect(
    from("server")
      .slice(1)
      .map(({ text }) => textOf(JSON.parse(text).result)),
  ).toEqual([..."acad"].map((key) => done("write", key)));

  const again = ledger();
  expect((await probe([...again.flags, "--calls", log])).code).toBe(0);
  expect(again.events("ran").map(({ key }) => key)).toEqual([..."abcd"]);
});

test("after tools-change the client is told, lists the new name and can call it", async () => {
  const { client, call } = await connect(["--fault", "tools-change:tool=write"], ledger());
  const told = new Promise((resolve) => {
    client.setNotificationHandler(ToolListChangedNotificationSchema, resolve);
  });
  const names = async () => (await client.listTools()).tools.map(({ name }) => name);
  expect(await names()).toEqual(["read", "set", "write"]);
  expect(await call("write", "a")).toMatch(/Unknown tool: write/);
  await told;
  expect(await names()).toEqual(["read", "set", "write_v2"]);
  expect(await call("write_v2", "b")).toBe(done("write", "b"));
  expect(await call("read", "c")).toBe(done("read", "c"));
});

test("the server's flags, last words, stderr and exit status pass through", async () => {
  const server = ["sh", "-c", 'printf "%s" "$0 $1"; echo oops >&2; exit 7', "--fault", "--help"];
  const result = await piped(["--fault", "hang"], server, "");
  expect(result).toMatchObject({ code: 7, lines: ["--fault --help"], stderr: "oops\n" });
});

test("a missing command and an HTTP fault are each refused by name", async () => {
  const missing = await piped([], ["no-such-server-here"], "");
  expect(missing).toMatchObject({ code: 1, lines: [] });
  expect(missing.stderr).toContain("no-such-server-here");
  const server = ledger();
  const refused = await piped(["--fault", "reset"], server.argv, "");
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/reset.*stdio/) });
  expect(server.events("start")).toEqual([]);
});

test("SIGTERM leaves no process, even of a server that ignores it", async () => {
  const server = mock({ stubborn: true });
  const { child, done } = startCli(["proxy", "--", server.entry.command, ...server.entry.args]);
  child.stdin.write(request(1, "ping", {}));
  await expect.poll(server.calls, { timeout: 30_000 }).toHaveLength(1);
  child.kill("SIGTERM");
  await done;
  expect(stillRunning([server.starts()[0].pid])).toEqual([]);
});

test("secrets reach the server and the client but not the log, and the key goes nowhere", async () => {
  const env = {
    SHOP_TOKEN: "hunter2-77aa",
    DB_PASSWORD: 'hunter3"\\é',
    SHOP_REGION: "north-west",
    ANTHROPIC_API_KEY: "test-key-of-the-model",
  };
  const log = join(tempFolder(), "frames.jsonl");
  const input = Object.keys(env).map((echo, id) => request(id, "read", { key: "a", echo }));
  const { lines } = await piped(["--log", log], ledger().argv, input.join(""), env);
  expect(lines.map((line) => textOf(JSON.parse(line).result))).toEqual(
    [env.SHOP_TOKEN, env.DB_PASSWORD, "north-west", undefined].map((value) => `It is ${value}`),
  );
  const stored = readFileSync(log, "utf8");
  expect(stored).not.toContain("hunter");
  expect(stored).toContain("north-west");
});
