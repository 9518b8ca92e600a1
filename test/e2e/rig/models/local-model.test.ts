// Real llama.cpp and real weights. .ci/run fetches both; see docs/architecture.md.
import { once } from "node:events";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { cli, ROOT, recordsIn, startCli, tempFolder } from "../../../support/cli.js";
import { freePort } from "../../../support/free-port.js";

const weights = process.env.WIRERIG_TEST_WEIGHTS;

describe.skipIf(!weights)("with llama-server on PATH and WIRERIG_TEST_WEIGHTS set", () => {
  const store = tempFolder();
  let model, flags, url;
  const post = async (route, body) =>
    (await fetch(url + route, { method: "POST", body: JSON.stringify(body) })).json();

  beforeAll(async () => {
    model = startCli(["model", "--weights", weights, "--store", store, "--port", await freePort()]);
    const failed = model.done.then(({ stderr }) => Promise.reject(new Error(stderr)));
    await Promise.race([once(model.child.stdout, "data"), failed]);
    flags = model.output.stdout.trim().split(" ");
    url = flags.at(-1);
  });
  afterAll(() => model.child.kill());

  test("the converted model can copy a sequence, which it can't with its rows out of order", async () => {
    const words = "walnut tiger seven harbour violet engine candle river";
    const prompt = `${words} ${words} ${words} walnut tiger`;
    const { content } = await post("/completion", { prompt, n_predict: 6, temperature: 0 });
    expect(content).toContain("seven harbour violet engine candle");
  });

  test("the chat template shows the model its tools, its calls and their results", async () => {
    const call = { id: "1", type: "function", function: { name: "ping", arguments: '{"n":1}' } };
    const { prompt } = await post("/apply-template", {
      tools: [{ type: "function", function: { name: "ping", parameters: { type: "object" } } }],
      messages: [
        { role: "user", content: "Go." },
        { role: "assistant", tool_calls: [call] },
        { role: "tool", tool_call_id: "1", content: "pong" },
      ],
    });
    expect(prompt).toMatch(/<tools>.*"ping".*<\/tools>/);
    expect(prompt).toContain('<tool_call>[{"name": "ping", "arguments": {"n": 1}}]</tool_call>');
    expect(prompt).toContain("<tool_response>pong</tool_response>");
  });

  test("the probe counts with the model's own tokenizer", async () => {
    const { stdout } = await cli(["probe", "--only", "definitions", "--json", ...flags]);
    const [direct, mcp, raw] = JSON.parse(stdout).paths.map((path) => path.tokens);
    expect(direct.estimate).toBe(false);
    expect(raw).toEqual(direct);
    expect(mcp.total).toBeGreaterThan(direct.total);
  });

  test("asked for as Claude, it is recorded as itself and not billed as Claude", async () => {
    const args = ["--condition", "direct", "--n", "1", "--max-tokens", "1", "--base-url", url];
    const { cwd } = await cli(["experiment", ...args]);
    expect(recordsIn(join(cwd, "runs"))).toMatchObject([
      { model: "claude-opus-5", servedModel: flags[1], costUsd: null, stop: "max_tokens" },
    ]);
  });

  test("a template that drops tools is refused", async () => {
    const args = ["--weights", weights, "--store", store, "--port", await freePort()];
    const template = join(ROOT, "test/fixtures/no-tools.jinja");
    const { code, stderr } = await cli(["model", ...args, "--", "--chat-template-file", template]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("leaves tools out")]);
  });

  test("Ctrl-C stops llama-server", async () => {
    model.child.kill("SIGINT");
    expect((await model.done).code).toBe(130);
    await expect(fetch(`${url}/health`)).rejects.toThrow();
  });
});
