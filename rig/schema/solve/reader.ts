import type { JsonSchema } from "../../core/path.js";
import { isRecord, listOf } from "../../util/json.js";
import { type SchemaDocument, Undecidable } from "./document.js";
import {
  arrayRules,
  boundRules,
  declaredKey,
  eachKey,
  itemsOf,
  notUnderstood,
  objectRules,
  scalarRules,
  valueRules,
} from "./keywords.js";
import type { Rule, Rules } from "./rules.js";

/** Changes to what an object's schema says of keys that it doesn't name. */
export interface KeyExceptions {
  /** Keys that the object is taken never to have. */
  absent?(schema: JsonSchema): Rule;
  /** Keys that it may have, even if it is closed. */
  allowed?(schema: JsonSchema): Rule;
}

/** Turns the schemas of one document into rules. */
export class Reader {
  private readonly known = new Map<JsonSchema, Rule>();
  /** For `not`, `if` and the rivals in a `oneOf`, where an exception would work the other way. */
  private readonly exact: Reader;

  constructor(
    private readonly document: SchemaDocument,
    private readonly rules: Rules,
    private readonly exceptions?: KeyExceptions,
  ) {
    this.exact = exceptions ? new Reader(document, rules) : this;
  }

  readonly read = (schema: unknown): Rule => {
    const { rules, known } = this;
    if (!isRecord(schema)) return schema === false ? rules.never : rules.always;
    const met = known.get(schema);
    if (met) return met;
    known.set(schema, rules.make({ is: "later", rule: () => rule }));
    const rule: Rule = this.ruleFor(schema);
    known.set(schema, rule);
    return rule;
  };

  private ruleFor(schema: JsonSchema): Rule {
    const { rules, read } = this;
    const rule = rules.all([
      ...valueRules(schema, rules),
      ...boundRules(schema, rules),
      ...scalarRules(schema, rules),
      ...arrayRules(schema, rules, read),
      ...objectRules(schema, rules, read),
      ...this.otherKeys(schema),
      this.otherItems(schema),
      ...this.combined(schema),
    ]);
    if (schema.nullable !== true || schema.type !== undefined) return rule;
    // With no `type` beside it, some generators mean that null is allowed, and OpenAPI doesn't.
    return rules.any([
      rule,
      rules.all([rules.kind("null"), notUnderstood(rules, "nullable", true)]),
    ]);
  }

  private combined(schema: JsonSchema): Rule[] {
    const { rules, read, exact } = this;
    const { $ref, allOf, anyOf, oneOf } = schema;
    const found = listOf(allOf).map(read);
    if ($ref !== undefined) {
      const target = this.document.target($ref);
      found.push(target === undefined ? notUnderstood(rules, "$ref", $ref) : read(target));
    }
    if (Array.isArray(anyOf)) found.push(this.union(anyOf.map(read)));
    if (Array.isArray(oneOf))
      found.push(this.union(oneOf.map(read)), rules.not(this.twoOf(oneOf.map(exact.read))));
    if (schema.not !== undefined) found.push(rules.not(exact.read(schema.not)));
    if (schema.if !== undefined) {
      const condition = exact.read(schema.if);
      found.push(
        rules.any([rules.not(condition), read(schema.then)]),
        rules.any([condition, read(schema.else)]),
      );
    }
    return found;
  }

  /** Hundreds of `const` branches are one list, and not hundreds of cases. */
  private union(branches: Rule[]): Rule {
    const values = branches.flatMap((branch) => (branch.is === "among" ? [...branch.values] : []));
    return this.rules.any([
      this.rules.among(values),
      ...branches.filter(({ is }) => is !== "among"),
    ]);
  }

  /** Passed by a value that passes two or more of the branches. */
  private twoOf(branches: Rule[]): Rule {
    const { rules } = this;
    const [seen, twice] = [new Set<unknown>(), new Set<unknown>()];
    for (const branch of branches) {
      if (branch.is !== "among") continue;
      for (const value of branch.values) (seen.has(value) ? twice : seen).add(value);
    }
    const rivals = [rules.among([...seen]), ...branches.filter(({ is }) => is !== "among")];
    return rules.any([
      rules.among([...twice]),
      ...rivals.map((rival, index) => rules.all([rival, rules.any(rivals.slice(index + 1))])),
    ]);
  }

  private otherKeys(schema: JsonSchema): Rule[] {
    const { rules, exceptions } = this;
    const allowed = exceptions?.allowed?.(schema) ?? rules.never;
    const beyond = (schemas: JsonSchema[], value: unknown): Rule => {
      if (value === undefined) return rules.always;
      const otherKey = rules.not(rules.any([declaredKey(schemas, rules), allowed]));
      return eachKey(rules, otherKey, this.read(value));
    };
    const found = [
      eachKey(rules, exceptions?.absent?.(schema) ?? rules.never, rules.never),
      beyond([schema], schema.additionalProperties),
    ];
    if (this.read(schema.unevaluatedProperties) === rules.always) return found;
    const applied = this.alwaysApplied(schema);
    const coversAll = applied.some(
      (each) =>
        each.additionalProperties !== undefined ||
        (each !== schema && each.unevaluatedProperties !== undefined),
    );
    return coversAll ? found : [...found, beyond(applied, schema.unevaluatedProperties)];
  }

  private otherItems(schema: JsonSchema): Rule {
    const value = this.read(schema.unevaluatedItems);
    if (value === this.rules.always) return value;
    const applied = this.alwaysApplied(schema);
    if (applied.some(({ contains }) => contains !== undefined))
      throw new Undecidable("unevaluatedItems beside contains can't be checked");
    const coversAll = applied.some(
      (each) =>
        itemsOf(each).rest !== undefined ||
        (each !== schema && each.unevaluatedItems !== undefined),
    );
    const from = Math.max(...applied.map((each) => itemsOf(each).first.length));
    return coversAll
      ? this.rules.always
      : this.rules.make({ is: "eachItem", on: "array", from, value });
  }

  /** The schemas whose keys and items count as evaluated. They must be the same for every value. */
  private alwaysApplied(schema: JsonSchema): JsonSchema[] {
    const applied = this.document.reach([schema], ({ always }) => always);
    for (const each of applied) {
      const { branches, sometimes } = this.document.applied(each);
      const isOutside = "$ref" in each && this.document.target(each.$ref) === undefined;
      if (isOutside || branches.length + sometimes.length > 0 || each.if !== undefined)
        throw new Undecidable("unevaluatedProperties or unevaluatedItems can't be checked here");
    }
    return applied;
  }
}
