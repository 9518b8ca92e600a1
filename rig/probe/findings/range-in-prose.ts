import type { JsonSchema } from "../../core/path.js";
import { boundOf, mainBranch } from "../../schema/sample.js";
import { typesOf } from "../../schema/walk.js";
import { someOf } from "../../util/text.js";
import { eachTool } from "./rule.js";

const NUMBER = String.raw`-?\d[\d,]{0,20}(?:\.\d{1,20})?`;
const ALONE = [String.raw`(?<![\w.:/-])`, String.raw`(?![\w:/-]|[.,]\d)`];

const BOTH = new RegExp(
  String.raw`${ALONE[0]}(?:between (${NUMBER}) and (${NUMBER})|(${NUMBER}) ?(?:to|through|-|–|\.\.) ?(${NUMBER}))${ALONE[1]}`,
  "i",
);
const FLOOR = new RegExp(
  String.raw`(?:\b(?:at least|min(?:imum)?(?: of| is|:|\.)?|no (?:less|fewer) than)|>=|≥) ?(${NUMBER})${ALONE[1]}`,
  "i",
);
const CEILING = new RegExp(
  String.raw`(?:\b(?:at most|up to|max(?:imum)?(?: of| is|:|\.)?|no more than|not exceed|capped at)|<=|≤) ?(${NUMBER})${ALONE[1]}`,
  "i",
);

const toNumber = (text: string | undefined): number => Number(text?.replaceAll(",", ""));

/** The words in `prose` that state a bound which the schema lacks, or sets wider. */
function unstated(prose: string, schema: JsonSchema): string | undefined {
  // An example is no rule.
  const text = prose.replace(/\b(e\.g\.|for example|such as)[^;)\n]{0,80}/gi, "");
  const low = boundOf(schema, "minimum") ?? boundOf(schema, "exclusiveMinimum");
  const high = boundOf(schema, "maximum") ?? boundOf(schema, "exclusiveMaximum");
  const lacksLow = (stated: number): boolean =>
    low === undefined || (low < stated && "minimum" in schema && !("exclusiveMinimum" in schema));
  const lacksHigh = (stated: number): boolean =>
    high === undefined || (high > stated && !("exclusiveMaximum" in schema));
  const both = BOTH.exec(text);
  const [from, to] = [toNumber(both?.[1] ?? both?.[3]), toNumber(both?.[2] ?? both?.[4])];
  if (from < to && (lacksLow(from) || lacksHigh(to))) return both?.[0];
  const [floor, ceiling] = [FLOOR.exec(text), CEILING.exec(text)];
  if (ceiling && lacksHigh(toNumber(ceiling[1]))) return ceiling[0];
  return floor && lacksLow(toNumber(floor[1])) ? floor[0] : undefined;
}

/** What a tool's description says of each word, up to the end of that clause. */
function clausesAfter(description: string): Map<string, string> {
  const clauses = new Map<string, string>();
  for (const { 0: word, index } of description.matchAll(/\w+/g)) {
    const [clause = ""] = description.slice(index, index + 100).split(/[;\n]|\.\s|,\s(?=\w+ )/);
    if (/\d/.test(clause) && !clauses.has(word)) clauses.set(word, clause);
  }
  return clauses;
}

export const find = eachTool(
  "range_in_prose",
  "warning",
  ({ schema: root, places, description }) => {
    const numbers = places.flatMap(({ property, schema: given }) => {
      const schema = property === undefined ? {} : mainBranch(given, root);
      const numeric = typesOf(schema).some((type) => type === "integer" || type === "number");
      return property !== undefined && numeric && !("enum" in schema || "const" in schema)
        ? [{ property, schema }]
        : [];
    });
    const clauses = clausesAfter(numbers.length > 0 ? description : "");
    const loose = numbers.flatMap(({ property, schema }) => {
      const words =
        unstated(String(schema.description ?? ""), schema) ??
        unstated(clauses.get(property) ?? "", schema);
      return words ? [`${property} ("${words}")`] : [];
    });
    return (
      loose.length > 0 &&
      `The range of ${someOf(loose)} is in prose but not in the schema, so no client or grammar can hold a call to it. Add minimum and maximum.`
    );
  },
);
