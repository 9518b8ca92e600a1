import fc from "fast-check";
import { expect, test } from "vitest";
import { fleet } from "../../../../suites/fleet/index.js";
import { SEEDED } from "../../../support/seeded.ts";

const [headline] = fleet.tasks(1);
const grade = (task, text) => fleet.grade(task, { turns: [], stop: "end_turn", text });

test.each([
  "FINAL: AV3-007 vs AV3-024",
  "Some working.\r\n\r\nfinal: av3-007 VS. av3-024.\r\n",
  "**FINAL:** `AV3-007` vs `AV3-024`",
  "**FINAL**: __AV3-007__ versus *AV3-024*",
  "> ## FINAL: AV3‑007 vs AV3–024",
  "FINAL: AV3-007 (risk 57) vs AV3-024 (risk 85)",
  "FINAL: AV3-007 vs AV3-024 (57 vs 85)",
  "FINAL: IL7-032 vs IL7-032\nThat was wrong. FINAL: AV3-007 vs AV3-024",
  "FINAL: IL7-032 vs IL7-032, or rather FINAL: AV3-007 vs AV3-024",
  "FINAL: AV3-007 vs AV3-024\n\nFinal: note that the data is synthetic.",
  "FINAL:\n```text\nAV3-007 vs AV3-024\n```",
  "FINAL: <AV3-007> vs <AV3-024>",
  "So that settles it. FINAL: AV3-007 vs AV3-024",
  "FINAL:\nAV3-007 vs AV3-024",
  "FINAL: IL7-032 vs IL7-032\nNo, wait.\nFINAL: AV3-007 vs AV3-024",
  "FINAL: AV3-007 vs AV3-024\nThat is final: I checked twice.",
])("%j is correct", (text) => {
  expect(grade(headline, text)).toMatchObject({ correct: true, answer: "AV3-007 vs AV3-024" });
});

test.each([
  ["AV3-007 vs AV3-024", false, false],
  ["FINAL: AV3-024 vs AV3-007", false, false],
  ["FINAL: AV3-011 vs AV3-024", false, true],
  ["FINAL: AV3-007 vs unknown", true, false],
  ["FINAL: unknown vs AV3-024", false, true],
  ["FINAL: AV3-007 or IL7-032 vs AV3-024", false, true],
  ["FINAL: AV3-007 vs AV3-024 vs IL7-032", false, false],
  ["FINAL: AV3-007 vs AV3-024\nThat was wrong. FINAL: CT5-001 vs CT5-002", false, false],
  ["FINAL: AV3-0071 vs AV3-0241", false, false],
  ["FINAL: AV3-007 vs AV3-024\nFINAL: I can't tell", false, false],
])("%j is wrong, and its ids are scored apart", (text, firstIdCorrect, secondIdCorrect) => {
  expect(grade(headline, text)).toMatchObject({
    correct: false,
    checks: { firstIdCorrect, secondIdCorrect, shortcutAnswer: false },
  });
});

test("the shortcut answer is flagged", () => {
  expect(grade(headline, "FINAL: il7-032 vs IL7-032")).toMatchObject({
    correct: false,
    checks: { shortcutAnswer: true },
  });
});

const asking = (answerType, expected) => ({
  answerType,
  expected,
  prompt: "About InfusaLine 400 device IL4-012 at site BRK, over 500 hours.",
});

test.each([
  ["number", "1234", "FINAL: 1,234 hours", true],
  ["number", "12", "FINAL: 12.0.", true],
  ["number", "7", "FINAL: IL4-012, an InfusaLine 400, has 7", true],
  ["number", "7", "FINAL: 7 are over 500 hours", true],
  ["number", "12", "FINAL: IL4-012", false],
  ["number", "12", "FINAL: 12.5", false],
  ["number", "12", "FINAL: -12", false],
  ["number", "12", "FINAL: 12 or 13", false],
  ["number", "12", "FINAL: 12-15", false],
  ["number", "3", "FINAL: 3 of 400 devices", true],
  ["number", "3", "FINAL: a total of 3", true],
  ["number", "3", "FINAL: not 3", false],
  ["number", "3", "FINAL: 3k", false],
  ["number", "3", "FINAL: 3 million", false],
  ["number", "12", "FINAL: −12", false],
  ["number", "12", "FINAL: 12:00", false],
  ["number", "12", "FINAL: 12, as of 2026-11-01", true],
  ["number", "1234", "FINAL: 1\u202f234", true],
  ["number", "0", "FINAL: unknown", false],
  ["site", "CLV", "FINAL: site clv", true],
  ["site", "CLV", "FINAL: CLV or DNM", false],
  ["id", "RP2-020", "FINAL: RP2-020, not IL4-012", true],
  ["id", "RP2-020", "FINAL: RP2-020, RP2-021", false],
])("for the %s %s, %j is correct: %s", (type, expected, text, correct) => {
  expect(grade(asking(type, expected), text).correct).toBe(correct);
});

test("a wrong answer, a missing FINAL line and a run that was cut off are told apart", () => {
  const task = asking("number", "12");
  const cutOff = fleet.grade(task, { turns: [], stop: "max_tokens", text: "" });
  const grades = [grade(task, "FINAL: 12"), grade(task, "FINAL: 13"), grade(task, "12"), cutOff];
  expect(grades.map(({ failedChecks }) => failedChecks)).toEqual([
    undefined,
    [{ check: "answer", expected: "12", found: "13" }],
    [{ check: "format", expected: "FINAL: 12", found: "12" }],
    [
      { check: "finished", expected: "a closing reply", found: "max_tokens" },
      { check: "format", expected: "FINAL: 12", found: "nothing" },
    ],
  ]);
});

test("whatever comes before it, the last FINAL line decides", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.boolean(), (before, right) => {
      const [earlier, last] = right ? ["007", "024"] : ["024", "007"];
      const text = `FINAL: AV3-007 vs AV3-${earlier}\n${before}\nFINAL: AV3-007 vs AV3-${last}`;
      expect(grade(headline, text).correct).toBe(right);
    }),
    SEEDED,
  );
});
