import type { FailedCheck, Grade } from "../core/suite.js";
import { isFinished, type Transcript } from "../core/transcript.js";
import { excerpt } from "../util/text.js";

const LONGEST = 200;

/**
 * Gives a wrong grade its `failedChecks`, each cut to one short line. Pass `false` for a check that
 * held. A run that didn't finish says so first, since that is then the likely cause of the rest.
 */
export function withFailedChecks(
  grade: Grade,
  run: Pick<Transcript, "stop">,
  checks: (FailedCheck | false)[],
): Grade {
  if (grade.correct) return grade;
  const unfinished = { check: "finished", expected: "a closing reply", found: run.stop };
  const failedChecks = [!isFinished(run) && unfinished, ...checks]
    .filter((each) => each !== false)
    .map(({ check, expected, found }) => ({
      check,
      expected: excerpt(expected, LONGEST),
      found: excerpt(found, LONGEST) || "nothing",
    }));
  return { ...grade, failedChecks };
}
