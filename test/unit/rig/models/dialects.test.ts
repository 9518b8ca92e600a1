import { expect, test, vi } from "vitest";
import { dialectOf, PROVIDERS } from "../../../../rig/models/providers.js";
import { asking, replyOf } from "../../../support/model-api.js";

const loaded = vi.hoisted(() => []);
vi.mock("openai", (real) => loaded.push("openai") && real());
vi.mock("@anthropic-ai/sdk", (real) => loaded.push("anthropic") && real());

test.each(PROVIDERS)("%s encodes and decodes before its SDK is loaded", async (provider) => {
  const dialect = await dialectOf(provider);
  const [request, settings] = [asking("Hello"), { model: "any", effort: null, maxTokens: 9 }];
  expect(dialect.encodeRequest(request, settings)).toMatchObject({
    model: "any",
    messages: [{ role: "user" }],
  });
  expect(dialect.decodeReply(replyOf("Hi"), request, settings)).toEqual({
    content: [{ type: "text", text: "Hi" }],
    stop: "end_turn",
    model: "any",
    usage: { input: 100, cacheWrite: 0, cacheRead: 0, output: 10 },
  });
  expect(loaded).not.toContain(provider);

  const client = (await dialect.loadClient())({ apiKey: "none" }, undefined);
  expect(loaded).toContain(provider);
  expect(new URL(client.address).origin).toBe((await dialectOf(provider)).origin);
});
