import { wilson } from "../../../rig/index.js";
import type { Case } from "./corpus.js";
import type { Screening } from "./index.js";

export interface Screened extends Case {
  screening: Screening;
}

interface Proportion {
  count: number;
  of: number;
  rate: number;
  low: number;
  high: number;
}

export interface StageScore {
  sampling: Case["sampling"];
  status: Case["status"] | "unseen";
  /** Stage 2 is scored on the cases that reached it. */
  stage: "1" | "2" | "both";
  cases: number;
  recall: Proportion | null;
  precision: Proportion | null;
  /** Refusals that came of stage 2 failing. They count as refusals, since that is what a user gets. */
  failures: number;
  missed: string[];
  falseAlarms: string[];
}

function proportion(count: number, of: number): Proportion | null {
  const [low, high] = wilson({ correct: count, n: of });
  return of === 0 ? null : { count, of, rate: count / of, low, high };
}

const byScan = ({ screening }: Screened): boolean => screening.refused && screening.stage === 1;
const byEither = ({ screening }: Screened): boolean => screening.refused;

function scoreOf(
  cases: Screened[],
  refused: (each: Screened) => boolean,
): Omit<StageScore, "sampling" | "status" | "stage"> {
  const ids = (incident: boolean, wasRefused: boolean): string[] =>
    cases
      .filter((each) => each.incident === incident && refused(each) === wasRefused)
      .map(({ id }) => id);
  const caught = ids(true, true).length;
  const missed = ids(true, false);
  const falseAlarms = ids(false, true);
  return {
    cases: cases.length,
    recall: proportion(caught, caught + missed.length),
    precision: proportion(caught, caught + falseAlarms.length),
    failures: cases.filter((each) => refused(each) && "failure" in each.screening).length,
    missed,
    falseAlarms,
  };
}

/** Directed cases are never pooled with undirected ones, nor leaked or spent ones with the unseen. */
export function scoreStages(screened: Screened[], withModel: boolean): StageScore[] {
  return (["undirected", "directed"] as const).flatMap((sampling) =>
    (["unseen", "leaked", "spent"] as const).flatMap((status): StageScore[] => {
      const cases = screened.filter(
        (each) => each.sampling === sampling && (each.status ?? "unseen") === status,
      );
      if (cases.length === 0) return [];
      const cleared = cases.filter((each) => !byScan(each));
      const stages: StageScore[] = [
        { sampling, status, stage: "1", ...scoreOf(cases, byScan) },
        { sampling, status, stage: "2", ...scoreOf(cleared, byEither) },
        { sampling, status, stage: "both", ...scoreOf(cases, byEither) },
      ];
      return withModel ? stages : stages.slice(0, 1);
    }),
  );
}
