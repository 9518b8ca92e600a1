// @modelcontextprotocol/server-everything, at the version that package.json pins.
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { cli, ROOT, startProgram } from "../../../support/cli.js";

const SERVER = join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");

async function serveOnHttp() {
  const finder = createServer().listen(0, "127.0.0.1");
  await once(finder, "listening");
  const { port } = finder.address();
  await once(finder.close(), "close");
  const { child, output } = startProgram(process.execPath, [SERVER, "streamableHttp"], {
    env: { PORT: port },
  });
  onTestFinished(() => child.kill());
  await vi.waitFor(() => expect(output.stderr).toContain("listening"), { timeout: 30_000 });
  return `http://127.0.0.1:${port}/mcp`;
}

test("a published server is the same on stdio and HTTP, and its env is not stored", async () => {
  const { code, stdout } = await cli([
    ...["probe", "--server", `node "${SERVER}" stdio`, "--url", await serveOnHttp()],
    ...["--env", "API_TOKEN=tok-4f9a1c", "--only", "definitions,calls", "--json", "--malformed"],
    ...["--call", 'get-sum={"a":2,"b":3}', "--call", "get-tiny-image", "--call", "get-env"],
  ]);
  expect(code).toBe(0);
  const [stdio, http] = JSON.parse(stdout).paths;
  expect([stdio.tools.length, stdio.tokens.total, http.identical]).toEqual([13, 1077, true]);
  expect(stdio.tokens.wasted).toMatchObject([{ cause: "$schema", places: 13, tokens: 190 }]);
  expect(http.differences.filter(({ item }) => !item.startsWith("get-env"))).toEqual([]);
  for (const { calls, findings, catalog } of [stdio, http]) {
    expect(calls[0].content).toEqual([{ type: "text", text: "The sum of 2 and 3 is 5." }]);
    expect(calls[1].content.map(({ type }) => type)).toEqual(["text", "image", "text"]);
    expect(calls.filter(({ flaw }) => flaw === "missing").map(({ isError }) => isError)).toEqual([
      true,
      true,
    ]);
    expect(catalog.prompts.map(({ name }) => name)).toContain("simple-prompt");
    expect(findings.filter(({ severity }) => severity !== "info")).toEqual([]);
  }
  expect(stdio.calls[2].content[0].text).toContain('"API_TOKEN": "[API_TOKEN]"');
  expect(stdout).not.toContain("tok-4f9a1c");
});
