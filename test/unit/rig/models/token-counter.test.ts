import { expect, test } from "vitest";
import { countTokens } from "../../../../rig/models/token-counter.js";

test.each([
  ["no text", 0, ""],
  ["prose", 4, "Hello, world!"],
  ["JSON", 13, '{"name":"get_device","input_schema":{"type":"object"}}'],
  ["text beyond ASCII", 6, "naïve 😀 Привет"],
  ["a special token's name", 9, "a<|endoftext|>b"],
  ["a long word", 25, "a".repeat(200)],
  ["a longer one", 5003, `one ${"語".repeat(5000)} two`],
  ["100 kB of one letter", 12_500, "a".repeat(100_000)],
])("%s has %i tokens", async (_, tokens, text) => {
  expect(await countTokens(text)).toBe(tokens);
});
