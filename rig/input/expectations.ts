// How a tasks file's run is graded.

import type { FailedCheck, Grade, Task } from "../core/suite.js";
import { isFinished, type Transcript } from "../core/transcript.js";
import { withFailedChecks } from "../grading/failed-checks.js";
import { mentions, numbersIn } from "../grading/mentions.js";
import { matches } from "../grading/pattern.js";
import { someOf } from "../util/text.js";
import { type ExpectedCall, failedCalls } from "./expected-calls.js";

export interface FileTask extends Task {
  expected?: string[];
  pattern?: RegExp;
  /** Empty: no tool may be called. */
  calls?: ExpectedCall[];
}

/** In place of a number, the reply's own numbers say more than its first and last words do. */
function foundInstead(reply: string, expected: string): string {
  const numbers = /\d/.test(expected) && !/\p{L}/u.test(expected) ? numbersIn(reply) : [];
  const isShort = reply.length <= 80;
  return isShort ? reply : someOf([...new Set(numbers.map(({ written }) => written))], 8) || reply;
}

const failedTexts = (reply: string, expected: string[]): FailedCheck[] =>
  expected
    .filter((each) => !mentions(reply, each))
    .map((each) => ({ check: "text", expected: each, found: foundInstead(reply, each) }));

const failedPattern = async (reply: string, pattern: RegExp): Promise<FailedCheck[]> =>
  (await matches(pattern, reply))
    ? []
    : [{ check: "pattern", expected: String(pattern), found: reply }];

export async function gradeExpectations(
  { expected, pattern, calls }: FileTask,
  run: Transcript,
): Promise<Grade> {
  const made = run.turns.flatMap((turn) => turn.calls);
  const failures = Object.entries({
    ...(expected && { text: failedTexts(run.text, expected) }),
    ...(pattern && { pattern: await failedPattern(run.text, pattern) }),
    ...(calls && { calls: failedCalls(made, calls) }),
  });
  const failed = failures.flatMap(([, each]) => each);
  const grade = {
    correct: isFinished(run) && failed.length === 0,
    answer: run.text.trim(),
    expected: [
      ...(expected ?? []),
      ...(pattern ? [String(pattern)] : []),
      ...(calls ? [JSON.stringify(calls)] : []),
    ].join("; "),
    checks: Object.fromEntries(failures.map(([check, each]) => [check, each.length === 0])),
  };
  return withFailedChecks(grade, run, failed);
}
