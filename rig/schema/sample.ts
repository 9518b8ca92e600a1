import type { JsonSchema } from "../core/path.js";
import { listOf, recordOf } from "../util/json.js";
import { isMachineBound } from "./lean.js";
import { resolved } from "./refs.js";

/** Enough for any real input, and an end to a schema that requires itself or a million items. */
const MAX_VALUES = 1000;

const FORMATS = new Map([
  ["date", "2026-01-01"],
  ["date-time", "2026-01-01T00:00:00Z"],
  ["time", "00:00:00Z"],
  ["email", "test@example.invalid"],
  ["uri", "https://example.invalid/"],
  ["url", "https://example.invalid/"],
  ["uuid", "00000000-0000-4000-8000-000000000000"],
]);

/** A keyword's number, unless it is missing or only marks what a number can hold. */
export function boundOf(schema: JsonSchema, keyword: string): number | undefined {
  const value = schema[keyword];
  return typeof value === "number" && !isMachineBound(keyword, value) ? value : undefined;
}

/** The schema with references followed, and with the first branch that isn't null chosen. */
export function mainBranch(schema: unknown, root: JsonSchema): JsonSchema {
  const { anyOf, oneOf, ...siblings } = resolved(schema, root);
  const branches = listOf(anyOf ?? oneOf).map((branch) => resolved(branch, root));
  return { ...siblings, ...branches.find(({ type }) => type !== "null") };
}

function sampleNumber(schema: JsonSchema, isInteger: boolean): number {
  const [above, below] = [boundOf(schema, "exclusiveMinimum"), boundOf(schema, "exclusiveMaximum")];
  const low = boundOf(schema, "minimum") ?? above ?? -Infinity;
  const high = boundOf(schema, "maximum") ?? below ?? Infinity;
  const step = boundOf(schema, "multipleOf") || 1;
  const near = Math.round(Math.min(Math.max(1, low), high) / step);
  const fits = (value: number): boolean =>
    value >= low && value <= high && value !== above && value !== below;
  const found = [near, near + 1, near - 1].map((count) => count * step).find(fits);
  return (found ?? (isInteger ? near : (low + high) / 2)) || 0;
}

/** A small input with only what the schema requires. It can't be sure to fit a `pattern`. */
export function sampleInput(root: JsonSchema): unknown {
  let left = MAX_VALUES;
  const size = (schema: JsonSchema, keyword: string): number =>
    Math.max(0, Math.min(boundOf(schema, keyword) ?? 0, left));

  function sample(given: unknown): unknown {
    left -= 1;
    if (left < 0) return null;
    const schema = mainBranch(given, root);
    const [stated] = [
      schema.const,
      schema.default ?? undefined,
      listOf(schema.examples)[0],
      listOf(schema.enum)[0],
    ].filter((value) => value !== undefined);
    if (stated !== undefined) return stated;
    const type =
      [schema.type].flat().find((each) => each !== "null") ?? (schema.type ? "null" : "string");
    if (type === "object" || schema.properties || given === root) {
      const properties = recordOf(schema.properties);
      // The depth is bounded too, since each level uses up ten values.
      left -= 10;
      return Object.fromEntries(
        listOf(schema.required).map((name) => [name, sample(properties[String(name)])]),
      );
    }
    if (type === "array") {
      left -= 10;
      return Array.from({ length: size(schema, "minItems") }, () => sample(schema.items));
    }
    if (type === "integer" || type === "number") return sampleNumber(schema, type === "integer");
    if (type !== "string") return type === "boolean" ? false : null;
    const text = FORMATS.get(String(schema.format)) ?? "test";
    return text.padEnd(size(schema, "minLength"), "x").slice(0, boundOf(schema, "maxLength"));
  }
  return sample(root);
}
