import { type Finding, type PathProbe, SEVERITIES } from "../format.js";
import type { Inspection } from "../inspect.js";
import { repliesIn } from "../replies.js";
import { brokenRef } from "./broken-ref.js";
import { callFailed } from "./call-failed.js";
import { duplicateName } from "./duplicate-name.js";
import { emptySchema } from "./empty-schema.js";
import { errorChannel } from "./error-channel.js";
import { incidents } from "./incidents.js";
import { invalidSchema } from "./invalid-schema.js";
import { invalidUtf8 } from "./invalid-utf8.js";
import { missingDescription } from "./missing-description.js";
import { noTools } from "./no-tools.js";
import { numberPrecision } from "./number-precision.js";
import { outputSchema } from "./output-schema.js";
import { propertyKey } from "./property-key.js";
import { rangeInProse } from "./range-in-prose.js";
import { rootCombinator } from "./root-combinator.js";
import { rootType } from "./root-type.js";
import { type Rule, toolEvidence } from "./rule.js";
import { toolName } from "./tool-name.js";
import { uncheckedInput } from "./unchecked-input.js";
import { wastedTokens } from "./wasted-tokens.js";

/** What would make every request to a model fail. */
const REJECTIONS: Rule[] = [rootCombinator, rootType, propertyKey, duplicateName, invalidSchema];

const RULES: Rule[] = [
  ...REJECTIONS,
  ...[toolName, brokenRef, emptySchema, missingDescription, rangeInProse, wastedTokens, noTools],
  ...[incidents, numberPrecision, invalidUtf8],
  ...[callFailed, errorChannel, outputSchema, uncheckedInput],
];

async function apply(
  rules: Rule[],
  { path, logs }: Inspection,
  baseline?: PathProbe,
): Promise<Finding[]> {
  const evidence = {
    path,
    tools: toolEvidence(path, baseline),
    incidents: logs.flatMap((log) => log.incidents ?? []),
    replies: logs.flatMap((log) => repliesIn(log.frames)),
  };
  const findings = (await Promise.all(rules.map((rule) => rule(evidence)))).flat();
  return findings.sort((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
}

/** The worst first. */
export const findingsFor = (
  inspection: Inspection,
  baseline: PathProbe | undefined,
): Promise<Finding[]> => apply(RULES, inspection, baseline);

export const rejectionsOf = (inspection: Inspection): Promise<Finding[]> =>
  apply(REJECTIONS, inspection);
