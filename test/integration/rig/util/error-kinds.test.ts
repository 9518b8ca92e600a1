import { expect, test } from "vitest";
import { openMcpPath } from "../../../../client/paths/mcp.js";
import { startChild } from "../../../../rig/util/processes/child.js";
import { excerptsOf } from "../../../../suites/helpdesk/kb-documents.js";

const PLAIN = { name: "mcp", faults: [], recovery: { kind: "none" }, timeoutMs: 1000 };
const node = (script) => ({ command: process.execPath, args: ["-e", script] });

test.each([undefined, "2026-07-28"])("a silent server is too slow, on revision %s", (revision) => {
  const silent = { ...node("process.stdin.resume()"), revision };
  return expect(openMcpPath(silent, PLAIN, { setupTimeoutMs: 200 })).rejects.toThrow(
    "it gave no answer in 0.2 s",
  );
});

test("a server's own timeout is quoted, and not taken for the client's", () => {
  const refusing = node(`readline.createInterface(process.stdin).on("line", (line) => {
    const error = { code: -32001, message: "The database timed out" };
    console.log(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, error }));
  })`);
  return expect(openMcpPath(refusing, PLAIN)).rejects.toThrow("The database timed out");
});

test("a program that is missing is told from one that exits with 127", async () => {
  const commands = [{ command: "./missing", args: [] }, node("process.exit(127)")];
  expect(await Promise.all(commands.map((each) => startChild(each, {}).ended))).toMatchObject([
    { started: false, status: 127 },
    { started: true, status: 127 },
  ]);
});

test.each([
  [`a: &a x\nb: [${"*a, ".repeat(200)}]`, "has too many aliases"],
  ["title: *urgent", "is not YAML: Unresolved alias"],
])("front matter's bad aliases are told apart: %#", (yaml, message) => {
  expect(() => excerptsOf("vpn", `---\n${yaml}\n---\nText`)).toThrow(message);
});
