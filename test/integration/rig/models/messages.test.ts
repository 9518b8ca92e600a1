import { describe, expect, test } from "vitest";
import { experiment, resultsIn } from "../../../support/api-commands.js";
import { ANSWER, answer, call, lookUp, reply, text } from "../../../support/messages-server.js";

const ONE_CALL = [reply([lookUp("AV3-007")]), answer()];

describe.each([
  { condition: "direct", failure: { channel: "result" } },
  { condition: "mcp", failure: { channel: "result" } },
  { condition: "mcp-raw", failure: { channel: "protocol", code: -32603 } },
])("on $condition", ({ condition, failure }) => {
  test("a run completes, with parallel calls answered together and in order", async () => {
    const ids = ["IL7-032", "AV3-007", "AV3-024"];
    const { code, record, requests } = await experiment(
      [
        reply([text("Counting first."), call("count_devices", { max_hours: 500 })]),
        reply(ids.map(lookUp)),
        answer(),
      ],
      { condition },
    );
    expect(code).toBe(0);
    expect(requests.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(requests[0].body.tools.map(({ name }) => name)).toEqual([
      "count_devices",
      "top_devices",
      "get_device",
    ]);
    expect(requests[0].body.tool_choice?.disable_parallel_tool_use).not.toBe(true);
    expect(resultsIn(requests[1])).toMatchObject([{ text: '{"count":254}', isError: false }]);
    const results = resultsIn(requests[2]);
    expect(results.map(({ id }) => id)).toEqual(record.trace[1].content.map(({ id }) => id));
    expect(results.map((result) => JSON.parse(result.text).device_id)).toEqual(ids);
    expect(record).toMatchObject({
      format: 1,
      suite: "fleet",
      condition,
      model: "claude-opus-5",
      stop: "end_turn",
      correct: true,
      answer: ANSWER,
      turns: 3,
      toolCalls: 4,
      toolErrors: 0,
    });
  });

  test(`the model reads a failed call, and the record keeps its channel as ${failure.channel}`, async () => {
    const script = [reply([lookUp("ZZ9-999"), lookUp("AV3-007")]), answer()];
    const { record, requests } = await experiment(script, { condition });
    const [failed, fine] = resultsIn(requests[1]);
    expect(failed).toMatchObject({ isError: true, text: expect.stringContaining("ZZ9-999") });
    expect(failed.text.includes("-32603")).toBe(failure.channel === "protocol");
    expect(fine.isError).toBe(false);
    expect(record).toMatchObject({ stop: "end_turn", toolCalls: 2, toolErrors: 1 });
    expect(record.trace[0].calls).toMatchObject([
      { ...failure, isError: true, content: [text(failed.text)] },
      { channel: "result", isError: false, content: [text(fine.text)] },
    ]);
  });
});

describe("a request", () => {
  test("marks the shared prefix and the newest message for caching, however long the run", async () => {
    const { requests } = await experiment([...Array(6).fill(ONE_CALL[0]), answer()]);
    expect(requests.map(({ status }) => status)).toEqual(Array(7).fill(200));
    for (const { body } of requests) {
      expect(body.system.at(-1).cache_control).toEqual({ type: "ephemeral" });
      expect(body.messages.at(-1).content.at(-1).cache_control).toEqual({ type: "ephemeral" });
    }
  });

  test.each([
    { flags: {}, effort: "low" },
    { flags: { effort: "high" }, effort: "high" },
    { flags: { model: "claude-haiku-4-5" }, effort: null },
  ])("carries the effort $effort given $flags, as the record says", async ({ flags, effort }) => {
    const { record, requests } = await experiment(ONE_CALL, flags);
    expect(requests.map(({ body }) => body.output_config?.effort ?? null)).toEqual([
      effort,
      effort,
    ]);
    expect(record).toMatchObject({ effort, stop: "end_turn" });
  });

  test("carries the task, model and reply limit that the flags name", async () => {
    const flags = { task: "count-1", model: "claude-sonnet-5", "max-tokens": 321 };
    const { record, requests } = await experiment([answer()], flags);
    expect(record).toMatchObject({ task: "count-1", model: "claude-sonnet-5" });
    expect(requests[0].body).toMatchObject({
      model: "claude-sonnet-5",
      max_tokens: 321,
      messages: [{ role: "user", content: [text(record.prompt)] }],
    });
  });

  test("returns thinking and redacted thinking unchanged and in place", async () => {
    const content = [
      { type: "thinking", thinking: "  68 ÷ 76 \n\n", signature: "c2lnLTE=" },
      { type: "redacted_thinking", data: "b3BhcXVl" },
      { type: "thinking", thinking: "", signature: "c2lnLTI=" },
      lookUp("AV3-007"),
    ];
    const { record, requests } = await experiment([reply(content), ...ONE_CALL]);
    expect(record.stop).toBe("end_turn");
    expect(requests[2].body.messages[1].content.slice(0, 3)).toEqual(content.slice(0, 3));
  });

  test("leaves out an empty text block that the model wrote", async () => {
    const { requests } = await experiment([reply([text(""), lookUp("AV3-007")]), answer()]);
    expect(requests.map(({ status }) => status)).toEqual([200, 200]);
  });
});

describe("a run's end", () => {
  test("stop_sequence ends the run, and its answer is graded", async () => {
    const { record } = await experiment([answer({ stop_reason: "stop_sequence" })]);
    expect(record).toMatchObject({ stop: "stop_sequence", correct: true, turns: 1 });
  });

  test.each(["max_tokens", "refusal", "model_context_window_exceeded"])(
    "%s ends the run, and the call that it cut off never runs",
    async (stop) => {
      const cutOff = reply([text("Looking."), lookUp("AV3-0")], { stop_reason: stop });
      const { code, record, requests } = await experiment([cutOff, answer()]);
      expect(code).toBe(0);
      expect(requests).toHaveLength(1);
      expect(record).toMatchObject({ stop, correct: false, toolCalls: 0, trace: [{ calls: [] }] });
    },
  );

  test("pause_turn sends the paused reply back, and the run goes on", async () => {
    const paused = reply([text("Still working.")], { stop_reason: "pause_turn" });
    const { record, requests } = await experiment([paused, answer()]);
    expect(requests[1].body.messages.at(-1)).toMatchObject({
      role: "assistant",
      content: paused.content,
    });
    expect(record).toMatchObject({ stop: "end_turn", correct: true, turns: 2 });
  });

  test("an empty reply ends the run as a wrong answer", async () => {
    const { code, record } = await experiment([reply([])]);
    expect(code).toBe(0);
    expect(record).toMatchObject({ stop: "end_turn", correct: false });
  });

  test("an answer that is only thought is not graded as given", async () => {
    const thought = { type: "thinking", thinking: `FINAL: ${ANSWER}`, signature: "c2ln" };
    const { record } = await experiment([reply([thought, text("I can't tell.")])]);
    expect(record.correct).toBe(false);
  });

  test.each([
    ["calls tools", ONE_CALL[0]],
    ["pauses", reply([text("Still working.")], { stop_reason: "pause_turn" })],
  ])("a model that only ever %s is stopped after 40 turns", async (_, endless) => {
    const { code, record, requests } = await experiment(Array(50).fill(endless));
    expect(code).toBe(0);
    expect(requests).toHaveLength(40);
    expect(record).toMatchObject({ stop: "turn_cap", turns: 40, correct: false });
  });
});
