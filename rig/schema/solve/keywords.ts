// The meaning of each keyword that says something of one type, in drafts 4 to 2020-12.
import { regexes } from "zod";
import type { JsonSchema } from "../../core/path.js";
import { canonicalJson, isRecord, listOf, recordOf } from "../../util/json.js";
import { isMachineBound } from "../lean.js";
import { formatTest } from "./formats.js";
import { plainPattern } from "./patterns.js";
import { KINDS, type Kind, kindOf, type Measured, type Rule, type Rules } from "./rules.js";

export type Read = (schema: unknown) => Rule;

const TYPES = new Map<unknown, Kind[]>([
  ...KINDS.filter((kind) => kind !== "fraction").map((kind): [Kind, Kind[]] => [kind, [kind]]),
  ["number", ["integer", "fraction"]],
]);

const BOUNDS: [keyword: string, on: Measured, side: "min" | "max"][] = [
  ["minimum", "number", "min"],
  ["maximum", "number", "max"],
  ["exclusiveMinimum", "number", "min"],
  ["exclusiveMaximum", "number", "max"],
  ["minLength", "string", "min"],
  ["maxLength", "string", "max"],
  ["minItems", "array", "min"],
  ["maxItems", "array", "max"],
  ["minProperties", "object", "min"],
  ["maxProperties", "object", "max"],
];

const FORMATS_OF_ANYTHING = ["password", "binary", "float", "double"];

export const notUnderstood = (rules: Rules, keyword: string, value: unknown, on?: Measured): Rule =>
  rules.make({ is: "unknown", on, keyword, text: canonicalJson(value) });

/** `type`, `nullable`, `enum` and `const`. */
export function valueRules(schema: JsonSchema, rules: Rules): Rule[] {
  const { type } = schema;
  const names = type === undefined ? [...TYPES.keys()] : [type].flat();
  const isKnown = names.every((name) => TYPES.has(name));
  const kinds = isKnown ? names.flatMap((name) => TYPES.get(name) ?? []) : [...KINDS];
  if (schema.nullable === true) kinds.push("null");
  const lists = [schema.enum, "const" in schema && [schema.const]].filter(Array.isArray);
  const listed = lists.map((values) =>
    rules.among(values.filter((value) => kinds.includes(kindOf(value)))),
  );
  if (!isKnown) return [notUnderstood(rules, "type", type), ...listed];
  return listed.length > 0 || type === undefined ? listed : [rules.kind(...kinds)];
}

export function boundRules(schema: JsonSchema, rules: Rules): Rule[] {
  return BOUNDS.flatMap(([keyword, on, side]) => {
    const limit = schema[keyword];
    if (limit == null || typeof limit === "boolean" || isMachineBound(keyword, limit)) return [];
    if (typeof limit !== "number") return [notUnderstood(rules, keyword, limit, on)];
    // In draft 4, `exclusiveMinimum: true` is said of `minimum`.
    const flag = side === "min" ? schema.exclusiveMinimum : schema.exclusiveMaximum;
    const exclusive = keyword.startsWith("exclusive") || (on === "number" && flag === true);
    return [rules.bound(on, side, limit, exclusive)];
  });
}

function formatRule(format: string, rules: Rules): Rule {
  if (FORMATS_OF_ANYTHING.includes(format)) return rules.always;
  const [, unsigned, bits] = /^(u?)int(\d*)$/.exec(format) ?? [];
  if (bits === undefined) return rules.make({ is: "format", on: "string", text: format });
  const size = 2 ** (Number(bits || 64) - (unsigned ? 0 : 1));
  const isSmall = size <= Number.MAX_SAFE_INTEGER;
  return rules.all([
    rules.not(rules.kind("fraction")),
    unsigned || isSmall ? rules.bound("number", "min", unsigned ? 0 : -size) : rules.always,
    isSmall ? rules.bound("number", "max", size - 1) : rules.always,
  ]);
}

function patternRule(pattern: string, rules: Rules): Rule {
  const text = plainPattern(pattern);
  if (["", "^", "$"].includes(text)) return rules.always;
  const rule = rules.make({ is: "pattern", on: "string", text });
  // zod 4 puts these beside the format. The first is the same, and the second a little wider.
  if (pattern === regexes.date.source) return formatRule("date", rules);
  return pattern === regexes.duration.source
    ? rules.any([formatRule("duration", rules), rule])
    : rule;
}

export function scalarRules({ multipleOf, pattern, format }: JsonSchema, rules: Rules): Rule[] {
  // As zod 4's `starts_with` does, a format that no validator knows only names the pattern beside it.
  const namesPattern = typeof pattern === "string" && !formatTest(String(format));
  return [
    typeof multipleOf === "number" && multipleOf > 0
      ? rules.make({ is: "multiple", on: "number", of: multipleOf })
      : rules.always,
    typeof pattern === "string" ? patternRule(pattern, rules) : rules.always,
    typeof format === "string" && !namesPattern ? formatRule(format, rules) : rules.always,
  ];
}

/** The schemas of an array's first items, and of the rest. */
export function itemsOf(schema: JsonSchema): { first: unknown[]; rest: unknown } {
  return Array.isArray(schema.items)
    ? { first: schema.items, rest: schema.additionalItems }
    : { first: listOf(schema.prefixItems), rest: schema.items };
}

export function arrayRules(schema: JsonSchema, rules: Rules, read: Read): Rule[] {
  const on = "array";
  const { first, rest } = itemsOf(schema);
  const each = (from: number, value: Rule): Rule =>
    value === rules.always ? value : rules.make({ is: "eachItem", on, from, value });
  const found = [
    ...first.map((item, index) => rules.make({ is: "item", on, index, value: read(item) })),
    each(first.length, read(rest)),
    schema.uniqueItems === true ? rules.make({ is: "unique", on }) : rules.always,
  ];
  if (schema.contains === undefined) return found;
  const contained = read(schema.contains);
  const { minContains = 1, maxContains } = schema;
  const hasOne = rules.not(rules.all([rules.kind(on), each(0, rules.not(contained))]));
  const hasSome = rules.all([hasOne, rules.bound(on, "min", 1)]);
  const isCounted = Number(minContains) > 1 || maxContains !== undefined;
  const counts = [contained.id, minContains, maxContains];
  return [
    ...found,
    minContains === 0 ? rules.always : hasSome,
    isCounted ? notUnderstood(rules, "minContains or maxContains", counts, on) : rules.always,
  ];
}

export const eachKey = (rules: Rules, key: Rule, value: Rule): Rule =>
  value === rules.always || key === rules.never
    ? rules.always
    : rules.make({ is: "eachKey", on: "object", key, value });

/** Passed by the keys that some schemas name, or match by a pattern. */
export const declaredKey = (schemas: JsonSchema[], rules: Rules): Rule =>
  rules.any([
    rules.among(schemas.flatMap(({ properties }) => Object.keys(recordOf(properties)))),
    ...schemas
      .flatMap(({ patternProperties }) => Object.keys(recordOf(patternProperties)))
      .map((pattern) => patternRule(pattern, rules)),
  ]);

/** For each key that brings demands of its own: a list of other keys, or a schema. */
export const dependenciesOf = (schema: JsonSchema): [string, unknown][] =>
  [schema.dependencies, schema.dependentRequired, schema.dependentSchemas]
    .filter(isRecord)
    .flatMap((each) => Object.entries(each));

/** All but `additionalProperties` and `unevaluatedProperties`. */
export function objectRules(schema: JsonSchema, rules: Rules, read: Read): Rule[] {
  const on = "object";
  const required = (name: unknown): Rule => rules.make({ is: "required", on, name: String(name) });
  return [
    ...listOf(schema.required).map(required),
    ...Object.entries(recordOf(schema.properties)).map(([name, property]) =>
      rules.make({ is: "property", on, name, value: read(property) }),
    ),
    ...Object.entries(recordOf(schema.patternProperties)).map(([pattern, property]) =>
      eachKey(rules, patternRule(pattern, rules), read(property)),
    ),
    eachKey(rules, rules.not(read(schema.propertyNames)), rules.never),
    ...dependenciesOf(schema).map(([name, then]) =>
      rules.any([
        rules.not(rules.all([rules.kind(on), required(name)])),
        Array.isArray(then) ? rules.all(then.map(required)) : read(then),
      ]),
    ),
  ];
}
