// What a schema demands, as logic over small tests. Spellings that mean the same give the same rule.
import { isRecord } from "../../util/json.js";

/** Every JSON value is of just one. In the order that examples are tried. */
export const KINDS = [
  "string",
  "integer",
  "fraction",
  "boolean",
  "object",
  "array",
  "null",
] as const;
export type Kind = (typeof KINDS)[number];

export function kindOf(value: unknown): Kind {
  if (typeof value === "number") return Number.isInteger(value) ? "integer" : "fraction";
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : (typeof value as Kind);
}

export type Measured = "number" | "string" | "array" | "object";

/** A test with `on` is passed by every value of another type. */
export type Test =
  | { is: "kind"; kinds: Kind[] }
  /** Scalars only. */
  | { is: "among"; values: Set<unknown> }
  /** Of a number, or of the size of anything else. */
  | { is: "bound"; on: Measured; side: "min" | "max"; limit: number; exclusive: boolean }
  | { is: "multiple"; on: "number"; of: number }
  | { is: "pattern" | "format"; on: "string"; text: string }
  | { is: "required"; on: "object"; name: string }
  | { is: "property"; on: "object"; name: string; value: Rule }
  /** Each key that passes `key` has a value that passes `value`. */
  | { is: "eachKey"; on: "object"; key: Rule; value: Rule }
  | { is: "item"; on: "array"; index: number; value: Rule }
  | { is: "eachItem"; on: "array"; from: number; value: Rule }
  | { is: "unique"; on: "array" }
  /** Not understood. All that is known is that the same text means the same. */
  | { is: "unknown"; on?: Measured; keyword: string; text: string };

type Logic =
  | { is: "all" | "any"; of: Rule[] }
  | { is: "not"; rule: Rule }
  /** Closes the circle of a recursive schema. */
  | { is: "later"; rule: () => Rule };

export type Rule = (Test | Logic) & { id: number };

const byId = (key: string, value: unknown): unknown =>
  value instanceof Set ? [...value] : key !== "" && isRecord(value) ? value.id : value;

/** Makes rules. Equal ones are one object, so `===` compares them. */
export class Rules {
  private readonly made = new Map<string, Rule>();
  private readonly opposites = new Map<Rule, Rule>();
  private count = 0;
  readonly always: Rule = this.make({ is: "all", of: [] });
  readonly never: Rule = this.make({ is: "any", of: [] });

  make(body: Test | Logic): Rule {
    if (body.is === "later") return { ...body, id: this.count++ };
    const key = JSON.stringify(body, byId);
    const rule = this.made.get(key) ?? { ...body, id: this.count++ };
    this.made.set(key, rule);
    return rule;
  }

  private join(is: "all" | "any", parts: Rule[]): Rule {
    const decisive = is === "all" ? this.never : this.always;
    const flat = new Set(parts.flatMap((part) => (part.is === is ? part.of : [part])));
    if (flat.has(decisive)) return decisive;
    const of = [...flat];
    return of.length === 1 ? (of[0] as Rule) : this.make({ is, of });
  }

  all(parts: Rule[]): Rule {
    return this.join("all", parts);
  }

  any(parts: Rule[]): Rule {
    return this.join("any", parts);
  }

  not(rule: Rule): Rule {
    if (rule.is === "not") return rule.rule;
    if (rule === this.always) return this.never;
    if (rule === this.never) return this.always;
    const opposite = this.opposites.get(rule) ?? this.make({ is: "not", rule });
    this.opposites.set(rule, opposite);
    return opposite;
  }

  kind(...kinds: Kind[]): Rule {
    return this.make({ is: "kind", kinds: KINDS.filter((kind) => kinds.includes(kind)) });
  }

  bound(on: Measured, side: "min" | "max", limit: number, exclusive = false): Rule {
    return this.make({ is: "bound", on, side, limit, exclusive });
  }

  /** Passed by just these values. Arrays and objects are spelt out, part by part. */
  among(values: unknown[]): Rule {
    const isScalar = (value: unknown): boolean => typeof value !== "object" || value === null;
    const scalars = new Set(values.filter(isScalar));
    return this.any([
      scalars.size > 0 ? this.make({ is: "among", values: scalars }) : this.never,
      ...values.filter((value) => !isScalar(value)).map((value) => this.exactly(value as object)),
    ]);
  }

  private exactly(container: object): Rule {
    const on = Array.isArray(container) ? "array" : "object";
    const entries = Object.entries(container);
    const parts = entries.flatMap(([name, part], index): Test[] => {
      const value = this.among([part]);
      if (on === "array") return [{ is: "item", on, index, value }];
      return [
        { is: "required", on, name },
        { is: "property", on, name, value },
      ];
    });
    return this.all([
      this.kind(on),
      on === "array" ? this.bound(on, "min", entries.length) : this.always,
      this.bound(on, "max", entries.length),
      ...parts.map((part) => this.make(part)),
    ]);
  }
}
