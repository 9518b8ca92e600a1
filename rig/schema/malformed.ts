import type { Item, JsonSchema } from "../core/path.js";
import { listOf, recordOf } from "../util/json.js";
import { resolved } from "./refs.js";
import { boundOf, mainBranch } from "./sample.js";
import { typesOf } from "./walk.js";

export const FLAWS = ["wrong_type", "missing", "out_of_range", "unknown_key"] as const;
type Flaw = (typeof FLAWS)[number];

/** For each tool. A server that checks five properties is likely to check the rest. */
const MAX_OF_A_KIND = 5;
const MAX_LENGTH = 10_000;

export interface Malformed {
  flaw: Flaw;
  label: string;
  input: Item;
}

/** The slip that a model makes comes first: a number or a boolean in quotes. */
function wrongType(schema: JsonSchema, good: unknown): unknown {
  const types = typesOf(schema);
  if (types.length === 0) return undefined;
  if (!types.includes("string"))
    return JSON.stringify(good ?? (types.includes("boolean") ? true : 1));
  if (!types.includes("number") && !types.includes("integer")) return 1;
  return types.includes("array") ? undefined : [];
}

function outOfRange(property: JsonSchema, root: JsonSchema): unknown {
  const branches = listOf(property.anyOf ?? property.oneOf).filter(
    (branch) => recordOf(branch).type !== "null",
  );
  // Another branch may allow what this one doesn't.
  if (branches.length > 1) return undefined;
  const schema = mainBranch(property, root);
  const [high, low, longest] = ["maximum", "minimum", "maxLength"].map((key) =>
    boundOf(schema, key),
  );
  const allowed = listOf(schema.enum);
  if (typeof allowed[0] === "string")
    return allowed.includes("not-listed") ? undefined : "not-listed";
  if (typeof allowed[0] === "number")
    return allowed.reduce((most: number, each) => Math.max(most, Number(each) || 0), 0) + 1;
  if (high !== undefined) return high + 1;
  if (low !== undefined) return low - 1;
  if (longest !== undefined && longest >= 0 && longest < MAX_LENGTH) return "x".repeat(longest + 1);
  if (boundOf(schema, "minLength")) return "";
  if (boundOf(schema, "minItems")) return [];
  return boundOf(schema, "exclusiveMaximum") ?? boundOf(schema, "exclusiveMinimum");
}

/** Copies of a good input, each with one thing wrong at its top level. */
export function malformedInputs(root: JsonSchema, good: Item): Malformed[] {
  const schema = mainBranch(root, root);
  const properties = Object.entries(recordOf(schema.properties));
  const replacing = (
    flaw: Flaw,
    badValue: (schema: JsonSchema, name: string) => unknown,
  ): Malformed[] =>
    properties
      .map(([name, property]) => ({ name, value: badValue(resolved(property, root), name) }))
      .filter(({ value }) => value !== undefined)
      .slice(0, MAX_OF_A_KIND)
      .map(({ name, value }) => ({
        flaw,
        label: `${flaw.replaceAll("_", " ")}: ${name}`,
        input: { ...good, [name]: value },
      }));
  const missing = listOf(resolved(root, root).required)
    .map(String)
    .filter((name) => Object.hasOwn(good, name))
    .slice(0, MAX_OF_A_KIND)
    .map((name): Malformed => {
      const { [name]: _, ...input } = good;
      return { flaw: "missing", label: `missing: ${name}`, input };
    });
  return [
    ...replacing("wrong_type", (property, name) => wrongType(property, good[name])),
    ...missing,
    ...replacing("out_of_range", (property) => outOfRange(property, root)),
    { flaw: "unknown_key", label: "unknown key", input: { ...good, wirerig_unknown: true } },
  ];
}
