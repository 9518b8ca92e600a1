// Which keys a schema names for each object in it. Callers and readers go by those names.

import type { JsonSchema } from "../../core/path.js";
import { isRecord, listOf, recordOf } from "../../util/json.js";
import type { SchemaDocument } from "../solve/document.js";
import { dependenciesOf, itemsOf } from "../solve/keywords.js";

/** A key and its value, which pick branches of a union, as `kind: "circle"` does. */
export type Tag = { name: string; value: unknown };

export const propertiesOf = (schema: JsonSchema): Record<string, unknown> =>
  recordOf(schema.properties);

const saysSomething = (schema: unknown): boolean =>
  isRecord(schema) && Object.keys(schema).some((key) => !["title", "description"].includes(key));

/** Whether its keys are data, as a dictionary's are, and not a fixed set of names. */
export const isDictionary = (schema: JsonSchema): boolean =>
  saysSomething(schema.additionalProperties) ||
  saysSomething(schema.unevaluatedProperties) ||
  saysSomething(schema.patternProperties);

/** A free-form object doesn't. The root always does, even if the list is empty. */
export const listsKeys = (schema: JsonSchema, { root }: SchemaDocument): boolean =>
  Object.keys(propertiesOf(schema)).length > 0 ||
  schema.additionalProperties === false ||
  ((schema === root || isRecord(schema.properties)) && !schema.additionalProperties);

function valuesAt(name: string, branch: unknown, document: SchemaDocument): unknown[] | undefined {
  const applied = (schemas: unknown[]): JsonSchema[] =>
    document.reach(schemas, ({ always }) => always);
  return applied(applied([branch]).map((schema) => propertiesOf(schema)[name]))
    .map((schema) => ("const" in schema ? [schema.const] : schema.enum))
    .find(Array.isArray);
}

/** The schemas that may apply to one value, less the branches that the tag rules out. */
export function schemasFor(
  schemas: unknown[],
  document: SchemaDocument,
  tag?: Tag,
  withTested = false,
): JsonSchema[] {
  const allowsTag = (branch: unknown): boolean =>
    !tag || (valuesAt(tag.name, branch, document)?.includes(tag.value) ?? true);
  return document.reach(schemas, ({ always, branches, sometimes, tested }) => [
    ...always,
    ...branches.filter(allowsTag),
    ...sometimes,
    ...(withTested ? tested : []),
  ]);
}

/** One for each case of a tagged union. Anything else is one case, with no tag. */
export function tagsOf(schemas: unknown[], document: SchemaDocument): (Tag | undefined)[] {
  const all = schemasFor(schemas, document);
  const branches = all.flatMap((schema) => document.applied(schema).branches);
  if (branches.length < 2) return [undefined];
  for (const name of new Set(all.flatMap((schema) => Object.keys(propertiesOf(schema))))) {
    const lists = branches.map((branch) => valuesAt(name, branch, document)).filter(Array.isArray);
    if (lists.length > 1) return [...new Set(lists.flat())].map((value) => ({ name, value }));
  }
  return [undefined];
}

const othersOf = (schema: JsonSchema): unknown[] => [
  schema.additionalProperties,
  schema.unevaluatedProperties,
  ...Object.values(recordOf(schema.patternProperties)),
];

/** The schemas that may apply to a part of the value. With no name or index: to the other parts. */
export const partsOf = {
  key: (schemas: JsonSchema[], name?: string): unknown[] =>
    schemas.flatMap((schema) =>
      name !== undefined && Object.hasOwn(propertiesOf(schema), name)
        ? [propertiesOf(schema)[name], ...Object.values(recordOf(schema.patternProperties))]
        : othersOf(schema),
    ),
  item: (schemas: JsonSchema[], index = Infinity): unknown[] =>
    schemas.flatMap((schema) => {
      const { first, rest } = itemsOf(schema);
      return [first[index] ?? rest ?? schema.unevaluatedItems, schema.contains];
    }),
};

/** The indexes that have a schema of their own, then `undefined` for the rest. */
export function indexesIn(schemas: JsonSchema[]): (number | undefined)[] {
  const length = Math.max(0, ...schemas.map((schema) => itemsOf(schema).first.length));
  return [...Array.from({ length }, (_, index) => index), undefined];
}

export const namesIn = (schema: JsonSchema): string[] =>
  [
    ...Object.keys(propertiesOf(schema)),
    ...listOf(schema.required),
    ...dependenciesOf(schema).flatMap(([name, others]) => [name, ...listOf(others)]),
  ].map(String);

/** Gives a test that passes only the first time that it is given the same lists of schemas. */
export function firstVisits(): (...lists: unknown[][]) => boolean {
  const ids = new Map<unknown, number>();
  const visited = new Set<string>();
  const idOf = (schema: unknown): number => ids.get(schema) ?? ids.set(schema, ids.size + 1).size;
  return (...lists) => {
    const key = JSON.stringify(lists.map((list) => [...new Set(list.filter(isRecord))].map(idOf)));
    return !visited.has(key) && Boolean(visited.add(key));
  };
}
