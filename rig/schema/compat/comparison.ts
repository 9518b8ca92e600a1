import type { JsonSchema } from "../../core/path.js";
import { SchemaDocument } from "../solve/document.js";
import { type Answer, TOO_LARGE } from "../solve/facts.js";
import { Reader } from "../solve/reader.js";
import { type Rule, Rules } from "../solve/rules.js";
import { Search } from "../solve/search.js";
import { declaredIn } from "./declared.js";
import { type SchemaEdit, withEdits } from "./edits.js";
import { harmShownBy, isTooLargeToCheck } from "./examples.js";
import { type Harm, isCertain, type Result } from "./harm.js";
import type { Limits } from "./limits.js";
import { removedFields } from "./removed.js";
import { validatorOf } from "./validator.js";

export type Role = "input" | "output";

/**
 * Questions about some of the edits between two schemas. Values come from the `source` and must fit
 * the `target`: inputs from the old schema to the new one, and outputs from the new to the old.
 */
export class Comparison {
  private readonly rules = new Rules();
  private search: Search;
  private readonly source: JsonSchema;
  private readonly target: JsonSchema;
  private readonly sourceAccepts: ReturnType<typeof validatorOf>;
  private readonly targetAccepts: ReturnType<typeof validatorOf>;
  private read?: { names: Rule; source: Rule; target: Rule };
  private removed?: string[];

  constructor(
    private readonly before: JsonSchema,
    private readonly after: JsonSchema,
    private readonly role: Role,
    private readonly editCount: number,
    private readonly limits: Limits,
  ) {
    [this.source, this.target] = role === "input" ? [before, after] : [after, before];
    this.sourceAccepts = validatorOf(this.source);
    this.targetAccepts = validatorOf(this.target);
    this.search = new Search(this.rules, limits.spend);
  }

  /** Looks for a value that the source allows, and that `edits` rule out though `known` don't. */
  readonly refusedValue = (edits: SchemaEdit[], known: SchemaEdit[]): Result | undefined =>
    this.bounded(() => {
      const { rules, search } = this;
      this.read ??= this.readBoth();
      const { names, source, target } = this.read;
      const edited = (some: SchemaEdit[]): Rule => {
        if (some.length === this.editCount) return target;
        const schema = withEdits(this.source, some, this.role === "input" ? "after" : "before");
        return this.asTarget(new SchemaDocument(schema, [this.target, this.source]), names);
      };
      const demands = [source, rules.not(edited(edits))];
      if (known.length > 0) demands.push(edited(known));
      const answer = search.find(demands);
      if (answer === "none") return undefined;
      const harm = this.checked(answer);
      if (isCertain(harm)) return harm;
      // The other edits may let that value in again.
      const second = search.find([...demands, rules.not(target)]);
      return second === "none" ? undefined : this.checked(second);
    });

  /** Looks for a field that `edits` remove and `known` don't. */
  readonly removedField = (edits: SchemaEdit[], known: SchemaEdit[]): Result | undefined =>
    this.bounded(() => {
      const { before, after, limits } = this;
      const lostTo = (schema: JsonSchema, others?: JsonSchema[]): string[] =>
        removedFields(new SchemaDocument(before), new SchemaDocument(schema, others), limits.spend);
      this.removed ??= lostTo(after);
      const { removed } = this;
      const lostBy = (some: SchemaEdit[]): string[] => {
        if (some.length === this.editCount) return removed;
        return some.length > 0 ? lostTo(withEdits(before, some, "after"), [after, before]) : [];
      };
      const [lost, counted] = [lostBy(edits), lostBy(known)];
      const field = removed.find((each) => lost.includes(each) && !counted.includes(each));
      return field === undefined ? undefined : { removedField: field };
    });

  private bounded(work: () => Result | undefined): Result | undefined {
    const done = this.limits.within(work);
    if ("result" in done) return done.result;
    this.search = new Search(this.rules, this.limits.spend);
    return { undecided: true, doubt: done.doubt, cutShort: true };
  }

  /** Of the search's last answer. Only a value that Ajv confirms is an example. */
  private checked(answer: Exclude<Answer, "none">): Harm {
    if (answer === "unsure") return { undecided: true, doubt: this.search.doubt };
    const { value } = answer;
    if (isTooLargeToCheck(value)) return { undecided: true, doubt: TOO_LARGE };
    const [accepted, stillAccepted] = [this.sourceAccepts(value), this.targetAccepts(value)];
    if (accepted === undefined || stillAccepted === undefined)
      return { undecided: true, doubt: "Ajv can't use the schema" };
    return accepted && !stillAccepted ? harmShownBy(value) : { undecided: true };
  }

  /** For each object with a fixed set of keys: those of `names` that it doesn't name. */
  private undeclared(document: SchemaDocument, names: Rule): (schema: JsonSchema) => Rule {
    const { rules } = this;
    const { bySchema } = declaredIn(document, this.limits.spend);
    return (schema) => {
      const declared = bySchema.get(schema);
      return declared ? rules.all([names, rules.not(rules.among([...declared]))]) : rules.never;
    };
  }

  /** Readers of an output pass over a field that is new to them. */
  private asTarget(document: SchemaDocument, names: Rule): Rule {
    const exceptions =
      this.role === "output" ? { allowed: this.undeclared(document, names) } : undefined;
    return new Reader(document, this.rules, exceptions).read(document.root);
  }

  /** Nobody sends a key that their own schema doesn't name, so naming it breaks nothing. */
  private readBoth(): { names: Rule; source: Rule; target: Rule } {
    const { rules } = this;
    const [source, target] = [new SchemaDocument(this.source), new SchemaDocument(this.target)];
    const names = rules.among(
      [source, target].flatMap((each) => [...declaredIn(each, this.limits.spend).names]),
    );
    const reader = new Reader(source, rules, { absent: this.undeclared(source, names) });
    const kind = this.role === "input" ? rules.kind("object") : rules.always;
    return {
      names,
      source: rules.all([kind, reader.read(source.root)]),
      target: this.asTarget(target, names),
    };
  }
}
