import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { cli, recordsIn, startCli, tempFolder } from "../../../support/cli.js";
import { namesOf, probe } from "../../../support/mock-servers.js";

const INITIALIZE = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  },
};

describe.each(["mcp", "v2"])("server --http --kind %s", (kind) => {
  let server, url;
  beforeAll(async () => {
    server = startCli(["server", "--http", "0", "--kind", kind]);
    const printed = () => new URL(server.output.stdout.match(/http:\S+(?=\n)/)[0]);
    url = await vi.waitFor(printed, 60_000);
  });
  afterAll(() => {
    server.child.kill("SIGKILL");
    return server.done;
  });

  async function statusWith(extra, body = JSON.stringify(INITIALIZE)) {
    const accept = "application/json, text/event-stream";
    const headers = { "content-type": "application/json", accept, ...extra };
    const [response] = await once(request(url, { method: "POST", headers }).end(body), "response");
    response.destroy();
    return response.statusCode;
  }

  // On Linux all of 127.0.0.0/8 is loopback, so a server bound to every address would answer here.
  test.runIf(process.platform === "linux")("listens on 127.0.0.1 alone", async () => {
    expect(url.hostname).toBe("127.0.0.1");
    const socket = connect(Number(url.port), "127.0.0.2");
    await expect(once(socket, "connect")).rejects.toMatchObject({ code: "ECONNREFUSED" });
  });

  test("answers a local Host and Origin", async () => {
    const local = [{}, { host: `localhost:${url.port}` }, { origin: url.origin }];
    expect(await Promise.all(local.map((each) => statusWith(each)))).toEqual([200, 200, 200]);
  });

  test.each([
    ["host", "other.example"],
    ["host", "127.0.0.1.other.example"],
    ["origin", "http://other.example"],
    ["origin", "http://localhost.other.example"],
    ["origin", "null"],
  ])("refuses the %s %s", async (name, value) => {
    expect(await statusWith({ [name]: value })).toBe(403);
  });

  test("answers 400 to a body that isn't JSON, and can then be probed by --url", async () => {
    expect(await statusWith({}, "{oops")).toBe(400);
    const { code, probe: found } = await probe(["--url", url.href], { only: "definitions" });
    expect(code).toBe(0);
    expect(namesOf(found.paths[0])).toEqual(["count_devices", "top_devices", "get_device"]);
  });
});

describe("the further built-in paths", () => {
  const FURTHER = ["mcp-http", "mcp-v2", "mcp-lean"];
  let paths;
  beforeAll(async () => {
    const calls = ["--call", 'get_device={"device_id":"AV3-007"}', "--call", "no_such_tool={}"];
    ({ paths } = await probe(["--condition", `direct,mcp,${FURTHER}`, ...calls]));
  });

  test("mcp-http hands the model the same bytes as mcp", () => {
    expect(JSON.stringify(paths["mcp-http"].tools)).toBe(JSON.stringify(paths.mcp.tools));
  });

  test("mcp-lean differs from direct only in the order of keys, and wastes nothing", () => {
    expect(paths["mcp-lean"].tools).toEqual(paths.direct.tools);
    expect(paths["mcp-lean"].tokens.wasted).toEqual([]);
    expect(paths["mcp-lean"].tokens.total).toBeLessThan(paths.mcp.tokens.total);
  });

  test("mcp-v2 speaks 2026-07-28 and JSON Schema 2020-12", () => {
    const { revision, client, tools } = paths["mcp-v2"];
    expect(revision).toBe("2026-07-28");
    expect(client).toMatch(/^@modelcontextprotocol\/client 2\./);
    expect(tools[0].input_schema.$schema).toBe("https://json-schema.org/draft/2020-12/schema");
  });

  test("an unknown tool is an error result from mcp, and error -32602 from mcp-v2", () => {
    const unknown = (name) => paths[name].calls.find(({ tool }) => tool === "no_such_tool");
    expect(unknown("mcp")).toMatchObject({ isError: true, channel: "result" });
    expect(unknown("mcp-v2")).toMatchObject({ channel: "protocol", code: -32602 });
  });

  test("the scripted run gets the same results down each as down direct", async () => {
    const out = tempFolder();
    const flags = ["--model", "scripted", "--n", "1", "--condition", `direct,${FURTHER}`];
    expect((await cli(["experiment", ...flags, "--out", out])).code).toBe(0);
    const records = recordsIn(out);
    const readIn = ({ trace }) => trace.flatMap(({ calls }) => calls.map(({ content }) => content));
    expect(records.map(({ correct }) => correct)).toEqual([true, true, true, true]);
    expect(readIn(records[0])[0]).toMatchObject([{ type: "text" }]);
    for (const record of records) expect(readIn(record)).toEqual(readIn(records[0]));
  });
});
