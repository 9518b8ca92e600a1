// Node's own engine, which Ajv uses, is the judge of what a pattern matches. WIRERIG_TEST_SCHEMAS
// sets how many pairs are tried, and prints the counts.
import fc from "fast-check";
import { expect, test } from "vitest";
import { compiledPattern } from "../../../../rig/schema/solve/patterns.js";
import { differencesOf, outcomeOf } from "../../../support/schema-changes.js";
import { SEEDED } from "../../../support/seeded.ts";

const numRuns = Number(process.env.WIRERIG_TEST_SCHEMAS ?? 500);

const LETTERS = ["a", "b", "1", "-", " ", "\n", "é", "😀", "\ud83d"];
const textsUpTo = (length) =>
  length === 0
    ? [""]
    : ["", ...textsUpTo(length - 1).flatMap((text) => LETTERS.map((letter) => text + letter))];
/** Short, as a random pattern may backtrack without end on a long one. */
const TEXTS = [
  ...textsUpTo(3),
  ...fc.sample(
    fc.string({ unit: fc.constantFrom("a", "b", ...LETTERS), minLength: 4, maxLength: 6 }),
    SEEDED,
  ),
];

/** The last is one that the `u` flag forbids. */
const SETS = String.raw`a b - 😀 . [ab] [^a] [^] [a-é] \d \w \W \s \S \p{L} \P{Ll} [\w-.]`.split(
  " ",
);
const REPEATS = ["", "", "", "*", "+", "?", "+?", "{2}", "{0,2}", "{2,}"];
const joined = (...parts) => fc.tuple(...parts).map((each) => each.join(""));
const oneOf = (list) => fc.constantFrom(...list);

const { piece } = fc.letrec((tie) => ({
  piece: fc.oneof(
    { maxDepth: 2 },
    { weight: 5, arbitrary: joined(oneOf(SETS), oneOf(REPEATS)) },
    oneOf(["^", "$", "\\b", "\\B", "(.)\\1"]),
    joined(oneOf(["(", "(?:"]), tie("inside"), oneOf([")"]), oneOf(REPEATS)),
    joined(oneOf(["(?=", "(?!", "(?!", "(?<=", "(?<!"]), tie("inside"), oneOf([")"])),
  ),
  inside: joined(tie("piece"), oneOf(["", "|"]), fc.oneof(oneOf([""]), tie("piece"))),
}));

/** Two patterns that differ in one piece, as unrelated ones would seldom hold each other. */
const around = fc.oneof(oneOf([""]), piece);
const pair = fc
  .tuple(joined(oneOf(["", "^"]), around), piece, piece, joined(around, oneOf(["", "$"])))
  .map(([start, one, other, end]) => [one, other].map((middle) => start + middle + end))
  .filter(([one, other]) => one !== other && compiledPattern(one) && compiledPattern(other));
const lengths = oneOf([{}, {}, { minLength: 2 }, { maxLength: 2 }]);

function accepts({ pattern, minLength = 0, maxLength = Infinity }) {
  const compiled = compiledPattern(pattern);
  return (text) =>
    [...text].length >= minLength && [...text].length <= maxLength && compiled.test(text);
}

test("a changed pattern is safe only if no text says otherwise, and each example is true", () => {
  const counts = { safe: 0, example: 0, "may break": 0 };
  fc.assert(
    fc.property(pair, lengths, (patterns, limits) => {
      const sides = patterns.map((pattern) => ({ type: "string", pattern, ...limits }));
      const [before, after] = sides.map((v) => ({ type: "object", properties: { v } }));
      const [accepted, stillAccepted] = sides.map(accepts);
      const isRefused = (text) => accepted(text) && !stillAccepted(text);
      const differences = differencesOf(before, after);
      const outcome = outcomeOf(differences);
      counts[outcome] += 1;
      if (outcome === "safe") expect(TEXTS.find(isRefused)).toBeUndefined();
      if (outcome === "example") expect(isRefused(differences[0].example.v)).toBe(true);
    }),
    { ...SEEDED, numRuns, endOnFailure: true },
  );
  if (process.env.WIRERIG_TEST_SCHEMAS) console.log(counts);
  expect(counts["may break"] / numRuns).toBeLessThan(0.15);
  expect(Math.min(counts.safe, counts.example) / numRuns).toBeGreaterThan(0.2);
}, 600_000);

test("an empty match inside a surrogate pair counts, as it does for Ajv", () => {
  const [before, after] = ["\\B", "^(?!a😀a$)"].map((pattern) => ({
    properties: { v: { type: "string", pattern } },
  }));
  expect(differencesOf(before, after)).toMatchObject([{ example: { v: "a😀a" } }]);
});
