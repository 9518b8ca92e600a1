import fc from "fast-check";
import ranks from "gpt-tokenizer/bpeRanks/o200k_base";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { o200kCounter } from "../rig/models/o200k.js";
import { SEEDED } from "./support/rig.js";

const count = o200kCounter();
const expected = (text) => countTokens(text, { disallowedSpecial: new Set() });
const words = ranks.filter((token) => typeof token === "string");

test("any text has as many tokens as gpt-tokenizer gives it", async () => {
  const word = fc.nat(words.length - 1).map((rank) => words[rank]);
  const text = fc.oneof(
    fc.json(),
    fc.string({ unit: "grapheme" }),
    fc.string({ unit: "binary" }),
    fc.array(word).map((some) => some.join("")),
  );
  await fc.assert(
    fc.asyncProperty(text, async (each) => (await count(each)) === expected(each)),
    { ...SEEDED, numRuns: 3000 },
  );
});

test.each([
  ["the first and last tokens", `${words[0]} ${words.at(-1)}`],
  ["a special token's name", "a<|endoftext|>b"],
  ["the longest word that is merged here", "a".repeat(200)],
  ["a longer one", `one ${"語".repeat(5000)} two`],
])("so does %s", async (_, text) => {
  expect(await count(text)).toBe(expected(text));
});
