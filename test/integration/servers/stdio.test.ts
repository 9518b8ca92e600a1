import { describe, expect, test } from "vitest";
import { ROOT, startProgram } from "../../support/cli.js";

const message = (fields) => JSON.stringify({ jsonrpc: "2.0", ...fields });
const toolCall = (id, name, input) =>
  message({ id, method: "tools/call", params: { name, arguments: input } });

const HANDSHAKE = [
  message({
    id: "hello",
    method: "initialize",
    params: {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "pipe", version: "1" },
    },
  }),
  message({ method: "notifications/initialized" }),
];

/** Pipes lines through an npm script and closes its input. Gives the replies by id. */
async function pipe(script, lines, flags = []) {
  const { child, done } = startProgram("npm", ["run", script, "--", ...flags], {
    cwd: ROOT,
    env: { npm_config_update_notifier: "false" },
  });
  child.stdin.end(`${[...HANDSHAKE, ...lines].join("\n")}\n`);
  const { code, stdout, stderr } = await done;
  expect(code, stderr).toBe(0);
  // Anything on stdout but whole JSON-RPC lines, a blank line included, fails here.
  expect(stdout).toMatch(/\n$/);
  const replies = stdout
    .slice(0, -1)
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(replies).toMatchObject(replies.map(() => ({ jsonrpc: "2.0" })));
  return Object.fromEntries(replies.map((reply) => [reply.id, reply]));
}

const valueIn = ({ result }) => JSON.parse(result.content[0].text);
const NAMES_THE_ID = expect.stringContaining("ZZ9-999");

describe.each([
  { script: "server", thrown: { result: { isError: true, content: [{ text: NAMES_THE_ID }] } } },
  { script: "server:raw", thrown: { error: { code: -32603, message: NAMES_THE_ID } } },
])("npm run $script", ({ script, thrown }) => {
  test("answers each piped request, prints nothing else, and exits at the end of input", async () => {
    const replies = await pipe(script, [
      message({ id: "list", method: "tools/list" }),
      toolCall("unknown", "get_device", { device_id: "ZZ9-999" }),
      toolCall("count", "count_devices", { max_hours: 500 }),
    ]);
    expect(Object.keys(replies).sort()).toEqual(["count", "hello", "list", "unknown"]);
    expect(replies.hello.result.capabilities).toHaveProperty("tools");
    expect(replies.list.result.tools.map(({ name }) => name)).toEqual([
      "count_devices",
      "top_devices",
      "get_device",
    ]);
    expect(replies.unknown).toMatchObject(thrown);
    expect(valueIn(replies.count)).toEqual({ count: 254 });
  });

  test("goes on after a mistyped line, serving the seed that it was given", async () => {
    const lines = ["{not json", toolCall("device", "get_device", { device_id: "AV3-007" })];
    const device = valueIn((await pipe(script, lines, ["--seed", "2"])).device);
    expect(device.device_id).toBe("AV3-007");
    expect(device).not.toMatchObject({ operating_hours: 76, downtime_min: 68 });
  });
});
