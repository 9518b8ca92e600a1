import type { Section } from "../../analysis/analyse.js";
import type { Comparison } from "../../analysis/comparison.js";
import type { Group } from "../../analysis/group.js";
import { baselineLabelOf, labelOf } from "../../analysis/labels.js";
import { AMOUNT_NAMES } from "../../analysis/metrics.js";
import type { Result } from "../../analysis/results.js";
import { isAgent, isBuiltIn, isPlain } from "../../core/condition.js";
import { SCRIPTED } from "../../models/scripted.js";
import { compact, groupBy } from "../../util/collections.js";
import { asTitle, inWords } from "../../util/text.js";
import { costText, decimal, type Tone } from "../document.js";
import { needsText, resultRows, scoreClause } from "../result-text.js";
import { commandLine, driftSuggestion } from "../sections/next-step.js";
import { runWayAnswers } from "../sections/run-ways.js";
import { type Answer, answerFrom, bySentence, named, type Sentence, subject } from "./sentences.js";

const AMOUNTS = {
  turns: "turns",
  calls: "calls",
  tokens: "tokens",
  cost: "cost",
  uncachedCost: "uncached cost",
};

function measuresWhere(
  { metrics, suiteMetrics }: Comparison,
  has: (result: Result) => boolean,
): string[] {
  return [
    ...Object.entries(suiteMetrics).flatMap(([name, result]) =>
      has(result) ? `"${asTitle(name).toLowerCase()}"` : [],
    ),
    ...AMOUNT_NAMES.filter((name) => has(metrics[name]))
      .filter((name, _, all) => name !== "uncachedCost" || !all.includes("cost"))
      .map((name) => AMOUNTS[name]),
  ];
}

/** The measures other than accuracy in which it has this verdict. */
const measuresWith = (comparison: Comparison, verdict: "better" | "worse"): string[] =>
  measuresWhere(comparison, (result) => result.verdict === verdict);

/** Those in which it is worse only once its excluded runs are put back. */
const doubtedMeasures = (comparison: Comparison): string[] =>
  measuresWhere(
    comparison,
    ({ verdict, withExcluded }) => withExcluded === "worse" && verdict !== "worse",
  );

/** A label for a whole comparison. A regression in any measure outranks the verdict on accuracy. */
export function standingOf(comparison: Comparison): { tone: Tone; label: string } {
  const { verdict, ungraded, withExcluded } = comparison;
  if (verdict === "worse") return { tone: "bad", label: verdict };
  const [worse, better] = [measuresWith(comparison, "worse"), measuresWith(comparison, "better")];
  if (worse.length > 0) return { tone: "bad", label: `worse in ${inWords(worse)}` };
  if (withExcluded === "worse" || doubtedMeasures(comparison).length > 0)
    return { tone: "bad", label: "may be worse" };
  if (verdict === "better" || verdict === "identical") return { tone: "good", label: verdict };
  if (verdict === "equivalent") return { tone: "good", label: verdict };
  const label = verdict ?? (ungraded ? "ungraded" : "no verdict");
  if (better.length > 0)
    return { tone: "caution", label: `${label}, but better in ${inWords(better)}` };
  return { tone: ungraded ? "neutral" : "caution", label };
}

/** What can be said of several conditions at once. Those of a lower rank come first. */
type Claim = [rank: number, tone: Tone, say: (names: string[]) => string];

function accuracyClaim(comparison: Comparison): Claim {
  const { verdict, withheld, withExcluded, withinMargin, ungraded, unit, margin } = comparison;
  const theirs = baselineLabelOf(comparison);
  const scope = unit === "task" ? "" : ", on this task";
  const points = `${Number((100 * margin).toFixed(1))} points`;
  const are = (names: string[]): string => subject(names, "is", "are");
  const slight = withinMargin ? `, but by under ${points}` : "";
  if (verdict === "worse")
    return [0, "bad", (names) => `${are(names)} less accurate than ${theirs}${scope}${slight}.`];
  if (verdict === null && withExcluded === "worse")
    return [2, "bad", (names) => `${named(names)} can't be compared with ${theirs}: ${withheld}.`];
  if (withExcluded === "worse")
    return [
      2,
      "bad",
      (names) => `${are(names)} less accurate than ${theirs} if excluded runs count as wrong.`,
    ];
  if (verdict === "better")
    return [3, "good", (names) => `${are(names)} more accurate than ${theirs}${scope}${slight}.`];
  if (verdict === "identical")
    return [
      6,
      "good",
      (names) =>
        `${are(names)} identical to ${theirs}: in a replay of these runs, the model reads the same bytes.`,
    ];
  if (verdict === "equivalent")
    return [
      7,
      "good",
      (names) => `${are(names)} as accurate as ${theirs}, to within ${points}${scope}.`,
    ];
  if (verdict === "inconclusive")
    return [
      5,
      "caution",
      (names) => `These runs can't tell if ${are(names)} as accurate as ${theirs}${scope}.`,
    ];
  return ungraded
    ? [
        8,
        "neutral",
        (names) => `${are(names)} not compared with ${theirs} in accuracy, as ${withheld}.`,
      ]
    : [5, "caution", (names) => `${named(names)} can't be compared with ${theirs}: ${withheld}.`];
}

function claimsOf(comparison: Comparison): Claim[] {
  const on = (measures: string[], rank: number, tone: Tone, word: string, rest = ""): Claim[] => {
    const say = (names: string[]): string =>
      `${subject(names, "is", "are")} ${word} than ${baselineLabelOf(comparison)} in ${inWords(measures)}${rest}.`;
    return measures.length > 0 ? [[rank, tone, say]] : [];
  };
  // To take less while it gets less right is no gain.
  const gains = comparison.verdict === "worse" ? [] : measuresWith(comparison, "better");
  return [
    accuracyClaim(comparison),
    ...on(measuresWith(comparison, "worse"), 1, "bad", "worse"),
    ...on(doubtedMeasures(comparison), 2.5, "bad", "worse", ", if excluded runs count against it"),
    ...on(gains, 4, "good", "better"),
  ];
}

function comparisonSentences(comparisons: Comparison[]): Sentence[] {
  const claims = comparisons.flatMap((each) =>
    claimsOf(each).map(([rank, tone, say]) => ({ rank, tone, say, name: labelOf(each) })),
  );
  return groupBy(claims, ({ say }) => say([""]))
    .sort(([a], [b]) => a.rank - b.rank)
    .map((alike) => [alike[0].tone, alike[0].say(alike.map(({ name }) => name))]);
}

function scoreSentence(group: Group): Sentence {
  if (group.n === 0) return ["bad", `Every run of ${labelOf(group)} was excluded.`];
  return ["neutral", `${labelOf(group)} ${scoreClause(group)}.`];
}

function barSentences(groups: Group[]): Sentence[] {
  const missed = groups.flatMap((group) =>
    Object.entries(group.bars).flatMap(([bar, { passed }]) => (passed ? [] : { bar, group })),
  );
  return groupBy(missed, ({ bar }) => bar).map((alike) => [
    "bad",
    `${subject(
      alike.map(({ group }) => labelOf(group)),
      "misses",
      "miss",
    )} the suite's pass bar "${asTitle(alike[0].bar).toLowerCase()}".`,
  ]);
}

/** In dollars if each row has them. A fork's dollars leave out the start that it shares. */
function runCost(all: Group[]): string | undefined {
  const groups = all.filter(({ n }) => n > 0);
  const isPriced = groups.every(({ costUsd, forkSavedTokens }) => costUsd && !forkSavedTokens);
  const amountOf = (group: Group): number => (isPriced ? group.costUsd : group.tokens) ?? 0;
  const sorted = groups.toSorted((a, b) => amountOf(a) - amountOf(b));
  const [least, most] = [sorted[0], sorted.at(-1)];
  if (!least || !most || !amountOf(least)) return undefined;
  const text = (group: Group): string =>
    isPriced ? `$${costText(amountOf(group))}` : `${decimal(amountOf(group), 0)} tokens`;
  const lead = `On average, a run ${isPriced ? "costs" : "takes"}`;
  return text(least) === text(most)
    ? `${lead} ${text(least)}.`
    : `${lead} from ${text(least)} on ${labelOf(least)} to ${text(most)} on ${labelOf(most)}.`;
}

/** Two rows that were handed the same definitions may turn out to be identical. */
function replaySuggestion({ comparisons, poolPairs }: Section, from: string[]): string | undefined {
  for (const [index, { pool, baseline }] of poolPairs.entries()) {
    const [comparison, [ours], [theirs]] = [comparisons[index], pool.runs, baseline.runs];
    const conditions = [ours.resolvedCondition, theirs.resolvedCondition];
    if (comparison?.verdict !== "inconclusive" || comparison.replayed) continue;
    if (ours.hashes.tools !== theirs.hashes.tools || ours.arm !== theirs.arm) continue;
    if (conditions.some((each) => isAgent(each) || !isPlain(each))) continue;
    const own = conditions.every(isBuiltIn) ? "" : ", with your servers and --allow-calls";
    return `to see with no model if ${labelOf(comparison)} is identical to ${baselineLabelOf(comparison)}, run ${commandLine("report", ...from, "--replay")}${own}`;
  }
  return undefined;
}

function afterRuns(section: Section, from?: string[]): string | undefined {
  const { groups, comparisons } = section;
  const replay = from && replaySuggestion(section, from);
  if (groups[0]?.model === SCRIPTED) {
    const own = groups.filter(({ resolvedCondition }) => !isBuiltIn(resolvedCondition));
    if (own.length > 0 && own.every(({ accuracy, correct }) => accuracy && correct === 0))
      return "no run on your tools was right, so first see that the tasks are for them. Your own tasks go in --suite FILE, and scripted can't solve those.";
    return replay ?? "run wirerig experiment with --model, to measure a real model.";
  }
  const worse = comparisons.find((each) => standingOf(each).tone === "bad");
  if (worse)
    return `read where the runs of ${labelOf(worse)} part from those of ${baselineLabelOf(worse)}.`;
  if (replay) return replay;
  const open = comparisons.find(({ verdict }) => verdict === "inconclusive");
  if (!open)
    return comparisons.length === 0 ? "run a second condition, to compare with." : undefined;
  const more = open.needs
    ? `to settle ${labelOf(open)}, make ${needsText(resultRows(open)[0])}.`
    : `make more runs, to settle ${labelOf(open)}.`;
  const drift = driftSuggestion({ sections: [section], probes: [], from });
  return compact([more, drift?.advice]).join(" ");
}

/** `from` is the report's: the folders that hold the runs. */
export function sectionAnswer(section: Section, from?: string[]): Answer {
  const { groups, comparisons } = section;
  const compared = comparisons.flatMap((each) => [labelOf(each), baselineLabelOf(each)]);
  const alone = groups.filter((group) => !compared.includes(labelOf(group)));
  return answerFrom(
    [
      ...runWayAnswers(section)
        .slice(0, 1)
        .flatMap(({ text }) => bySentence(text)),
      ...comparisonSentences(comparisons),
      ...barSentences(groups),
      ...alone.map(scoreSentence),
    ],
    {
      cost: runCost(groups),
      caveat:
        groups[0]?.model === SCRIPTED
          ? "These runs are scripted: a program made them, and no model. They say nothing of a model's skill."
          : undefined,
      next: afterRuns(section, from),
    },
  );
}
