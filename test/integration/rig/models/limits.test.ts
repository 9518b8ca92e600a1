import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { runLoop } from "../../../../rig/core/loop.js";
import { experiment, reportOf } from "../../../support/api-commands.js";
import { answer, failure, lookUp, reply, usage } from "../../../support/messages-server.js";
import { asking, modelAt, PROVIDERS, refusal, replyOf } from "../../../support/model-api.js";

describe("a request that is too large", () => {
  const tooLarge = failure(413, "request_too_large", "Request exceeds the maximum size");

  test("after a tool's result counts against the condition, and the batch goes on", async () => {
    const { code, records, out } = await experiment([reply([lookUp("AV3-007")]), tooLarge], {
      n: 4,
    });
    expect(code).toBe(0);
    expect(records.map(({ stop }) => stop)).toEqual(Array(4).fill("model_context_window_exceeded"));
    expect((await reportOf(out)).groups).toMatchObject([{ n: 4, correct: 0, excluded: 0 }]);
  });

  test("before any result is excluded", async () => {
    expect((await experiment([tooLarge])).record.stop).toBe("api_error");
  });

  describe.each(PROVIDERS)("is told from other refusals by %s", (provider) => {
    test.each([
      ["context", 413, "<h1>Too much</h1>"],
      ["context", 400, "prompt is too long: 210000 tokens > 200000 maximum"],
      [
        "context",
        400,
        "The input token count exceeds the maximum number of tokens allowed 131072.",
      ],
      ["context", 400, "This model's maximum prompt length is 131072"],
      ["context", 400, "Input is too long for requested model."],
      ["context", 400, "Invalid 'messages[3].content': string too long."],
      ["context", 429, "Request too large for this model on tokens per min"],
      ["other", 400, "Invalid 'tools': array too long."],
      ["other", 400, "Invalid 'tools[0].function.name': string too long."],
    ])("%s: %i %s", async (kind, status, message) => {
      const { ask, bodies } = await modelAt(provider, () => refusal(status, message));
      await expect(ask()).rejects.toMatchObject({ kind });
      expect(bodies).toHaveLength(1);
    });
  });

  test.each([
    ["in a list", [{ error: { message: "It exceeds the maximum number of tokens allowed" } }]],
    [
      "with no error field",
      { message: "Prompt is too large for model with 8 maximum context length" },
    ],
  ])("is found in a body %s", async (_, body) => {
    const { ask } = await modelAt("openai", (_, response) => {
      response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify(body));
    });
    await expect(ask()).rejects.toMatchObject({ kind: "context" });
  });
});

describe("vLLM with a context of 8,192", () => {
  const context = "This model's maximum context length is 8192 tokens";
  const RELEASES = {
    "counts the prompt": (prompt, limit) =>
      prompt + limit > 8192 &&
      `'max_tokens' is too large: ${limit}. ${context} and your request has ${prompt} input tokens`,
    "stops counting": (prompt, limit) =>
      limit > 8192
        ? `max_tokens=${limit} cannot be greater than max_model_len=max_total_tokens=8192.`
        : prompt + limit > 8192 &&
          `${context}. However, you requested ${limit} output tokens and your prompt contains at least ${8193 - limit} input tokens`,
  };

  describe.each(Object.entries(RELEASES))("that %s", (_, refuse) => {
    const vllm = (prompt, options) =>
      modelAt("openai", ({ max_tokens: limit }) => {
        const message = refuse(prompt, limit);
        return message ? refusal(400, message) : replyOf("Hi", options);
      });

    test.each([100, 4000, 8000])(
      "answers a prompt of %i, with most of its room",
      async (prompt) => {
        const { ask, bodies } = await vllm(prompt);
        expect((await ask()).stop).toBe("end_turn");
        expect(bodies.at(-1).max_tokens).toBeGreaterThan((8192 - prompt) * 0.74);
      },
    );

    test("blames the context for a reply that fills it, and for a prompt that does", async () => {
      expect((await (await vllm(8000, { cut: true })).ask()).stop).toBe(
        "model_context_window_exceeded",
      );
      await expect((await vllm(9000)).ask()).rejects.toMatchObject({ kind: "context" });
    });
  });
});

describe("a cut prompt", () => {
  const rows = (count) =>
    Array.from({ length: count }, (_, id) => ({ id: `AV3-${id}`, hours: id * 37, site: "north" }));
  const RESULTS = {
    json: (count) => JSON.stringify(rows(count)),
    indented: (count) => JSON.stringify(rows(count), null, 2),
    prose: (count) =>
      "The pump at the north site has run for many hours, and it's due. ".repeat(count),
    Chinese: (count) => "北区的水泵已经运行了很长时间，需要检修。".repeat(count),
  };

  /** Three calls, against a server that counts real tokens and reads no more than `context`. */
  async function converse(result, context) {
    const { model, notices } = await modelAt("openai", ({ messages }) => {
      const tokens = countTokens(messages.map(({ content }) => content).join("\n"));
      const counted = replyOf("Done", { prompt: Math.min(tokens, context) });
      const message = { tool_calls: [{ function: { name: "list", arguments: "{}" } }] };
      return messages.length < 7
        ? { ...counted, choices: [{ message, finish_reason: "stop" }] }
        : counted;
    });
    const path = {
      call: async () => ({ content: [{ type: "text", text: result }], isError: false }),
    };
    const { signal } = new AbortController();
    const { turns } = await runLoop({
      model,
      path,
      system: "",
      tools: [],
      prompt: "Go",
      turnCap: 9,
      signal,
    });
    return { cut: turns.map((turn) => turn.promptCut === true), notices };
  }

  test.each(Object.keys(RESULTS))("is not claimed for %s that fits", async (kind) => {
    expect(await converse(RESULTS[kind](400), 1e6)).toEqual({
      cut: [false, false, false, false],
      notices: [],
    });
  });

  test.each(["json", "prose"])("is seen in one long result of %s, and said once", async (kind) => {
    const { cut, notices } = await converse(RESULTS[kind](450), 4096);
    expect(cut).toEqual([false, true, true, true]);
    expect(notices).toEqual([expect.stringContaining("read 4096 tokens of at least")]);
  });

  test("is seen when the count stops growing with the conversation", async () => {
    expect((await converse(RESULTS.json(130), 4096)).cut).toEqual([false, false, false, true]);
  });

  test("is seen in the first request, if the tools alone are too long", async () => {
    const input_schema = { type: "object", properties: { id: { description: RESULTS.prose(4) } } };
    const tools = rows(100).map(({ id }) => ({ name: id, input_schema }));
    const { ask } = await modelAt("anthropic", () => replyOf("Hi", { prompt: 4096 }));
    expect((await ask(asking("Go", { tools }))).promptCut).toBe(true);
  });

  test("is stored in the turn, and said while running and in the report", async () => {
    const { record, stdout, stderr } = await experiment([
      reply([lookUp("AV3-007")], { usage: usage(4000, 0, 0, 10) }),
      answer({ usage: usage(2000, 0, 0, 10) }),
    ]);
    expect(record.trace.map(({ promptCut }) => promptCut)).toEqual([undefined, true]);
    expect(stderr).toContain("OLLAMA_CONTEXT_LENGTH");
    expect(stdout).toContain("cut the prompt in 1 run of direct");
  });
});
