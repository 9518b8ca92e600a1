import { describe, expect, test } from "vitest";
import {
  answer,
  KEY,
  lookUp,
  reply,
  startMessagesServer,
  text,
} from "../../support/messages-server.js";

const THINKING = { type: "thinking", thinking: "Two look-ups.", signature: "c2ln" };
const MARKED = { ...text("Be brief."), cache_control: { type: "ephemeral" } };

/** Plays one turn, and gives the valid request that would follow it. */
async function conversation() {
  const { url } = await startMessagesServer([
    reply([THINKING, lookUp("AV3-007"), lookUp("AV3-024")]),
    answer(),
  ]);
  const post = async (body, key = KEY) => {
    const init = { method: "POST", headers: { authorization: `Bearer ${key}` } };
    const response = await fetch(`${url}/v1/messages`, { ...init, body: JSON.stringify(body) });
    return { status: response.status, ...(await response.json()) };
  };
  const body = {
    model: "claude-opus-5",
    max_tokens: 100,
    output_config: { effort: "low" },
    tools: [{ name: "get_device", input_schema: { type: "object", properties: {} } }],
    messages: [{ role: "user", content: "Compare them." }],
  };
  const { content } = await post(body);
  const results = content.slice(1).map(({ id }) => ({ type: "tool_result", tool_use_id: id }));
  body.messages.push({ role: "assistant", content }, { role: "user", content: results });
  return { post, body, tool: body.tools[0], content, results };
}

const set = Object.assign;

describe("the loopback Messages server", () => {
  test("answers a valid request from its script, and only with the right key", async () => {
    const { post, body } = await conversation();
    expect(await post(body)).toMatchObject({ status: 200, model: body.model, ...answer() });
    expect(await post(body, "another-key")).toMatchObject({ status: 401 });
  });

  test.each([
    ["a bad tool name", /name: String/, ({ tool }) => set(tool, { name: "get.device" })],
    ["a bad key", /Property keys/, ({ tool }) => set(tool.input_schema.properties, { "a b": {} })],
    ["an array as a schema", /'object'/, ({ tool }) => set(tool.input_schema, { type: "array" })],
    ["a root anyOf", /top level/, ({ tool }) => set(tool.input_schema, { anyOf: [] })],
    ["changed tools", /cannot change/, ({ tool }) => set(tool, { description: "New." })],
    ["a missing result", /immediately after/, ({ results }) => results.pop()],
    ["text before results", /immediately after/, ({ results }) => results.unshift(text("Here:"))],
    [
      "results in two messages",
      /immediately after/,
      ({ body, results }) => body.messages.push({ role: "user", content: [results.pop()] }),
    ],
    ["a stray result", /unexpected/, ({ results }) => results.push({ type: "tool_result" })],
    ["an empty text block", /non-empty/, ({ content }) => content.push(text(""))],
    ["an empty message", /non-empty/, ({ body }) => set(body.messages[0], { content: [] })],
    ["edited thinking", /modified/, ({ content }) => set(content[0], { thinking: "One." })],
    ["dropped thinking", /modified/, ({ content }) => content.shift()],
    ["five cache marks", /Found 5/, ({ body }) => set(body, { system: Array(5).fill(MARKED) })],
    ["effort for Haiku 4.5", /effort/, ({ body }) => set(body, { model: "claude-haiku-4-5" })],
  ])("rejects %s", async (_, message, damage) => {
    const parts = await conversation();
    damage(parts);
    expect(await parts.post(parts.body)).toMatchObject({
      status: 400,
      error: { type: "invalid_request_error", message: expect.stringMatching(message) },
    });
  });
});
