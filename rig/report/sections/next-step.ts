// What a report suggests running next.
import type { Report, Section } from "../../analysis/analyse.js";
import type { Comparison } from "../../analysis/comparison.js";
import { isBuiltIn } from "../../core/condition.js";
import { SCRIPTED } from "../../models/scripted.js";

const asWord = (text: string): string =>
  /^[\w./:+@=,-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`;

/** As it is to be typed in a shell. */
export const commandLine = (...words: string[]): string =>
  ["wirerig", ...words].map(asWord).join(" ");

/** `drift` needs a real model, and two conditions: two arms of one are not enough. */
const suitsDrift = ({ verdict, model, condition, baseline }: Comparison): boolean =>
  verdict === "inconclusive" && model !== SCRIPTED && condition !== baseline;

/** For the first verdict on accuracy that is `inconclusive`, if its runs are stored. */
export function driftSuggestion({
  sections,
  from,
}: Report): { section: Section; advice: string; text: string } | undefined {
  const section = sections.find(({ comparisons }) => comparisons.some(suitsDrift));
  const comparison = section?.comparisons.find(suitsDrift);
  if (!section || !comparison || !from) return undefined;
  const command = commandLine("drift", ...from, "--baseline", comparison.baseline);
  const isOwn = section.groups.some(({ resolvedCondition }) => !isBuiltIn(resolvedCondition));
  const advice = `To see if the model acts differently at all, run this${isOwn ? " with your servers or agents, named as before" : ""}: ${command}`;
  return { section, advice, text: `Accuracy is inconclusive. ${advice}` };
}
