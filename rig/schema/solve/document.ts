import type { JsonSchema } from "../../core/path.js";
import { isRecord, listOf } from "../../util/json.js";
import { targetOf } from "../refs.js";
import { placesIn } from "../walk.js";
import { dependenciesOf } from "./keywords.js";

/** The work is past its limit, or a schema can't be followed. The message is shown to the user. */
export class Undecidable extends Error {}

/** A whole schema, in which references can be followed. */
export class SchemaDocument {
  private readonly anchors = new Map<unknown, JsonSchema>();
  private readonly hasId: boolean;

  /** A reference that leads nowhere in `root` is looked up in `others`. */
  constructor(
    readonly root: JsonSchema,
    private readonly others: JsonSchema[] = [],
  ) {
    const schemas = placesIn(root).map(({ schema }) => schema);
    this.hasId = schemas.some(({ $id }) => $id !== undefined);
    for (const schema of schemas) {
      const { $id, $anchor, $dynamicRef, $recursiveRef } = schema;
      if ($id !== undefined) this.anchors.set($id, schema);
      if ($anchor !== undefined) this.anchors.set(`#${$anchor}`, schema);
      const movesBase =
        schema !== root &&
        /^[^#]/.test(String($id ?? "")) &&
        placesIn(schema).some((inner) => String(inner.schema.$ref).startsWith("#"));
      if (movesBase || $dynamicRef || $recursiveRef)
        throw new Undecidable("a $dynamicRef, $recursiveRef or inner $id can't be followed");
    }
  }

  /** Undefined if it is outside this document. */
  target(ref: unknown): unknown {
    const found = [this.root, ...this.others]
      .map((root) => targetOf(ref, root) ?? this.anchors.get(ref))
      .find((target) => target !== undefined);
    if (found === undefined && this.hasId)
      throw new Undecidable("a $ref that may be to an $id can't be followed");
    return found;
  }

  /** The schemas that a schema applies to the same value, under each keyword. */
  applied(schema: JsonSchema): Record<"always" | "branches" | "sometimes" | "tested", unknown[]> {
    const present = (...schemas: unknown[]): unknown[] =>
      schemas.filter((each) => each !== undefined && !Array.isArray(each));
    return {
      always: present("$ref" in schema ? this.target(schema.$ref) : undefined).concat(
        listOf(schema.allOf),
      ),
      branches: [...listOf(schema.anyOf), ...listOf(schema.oneOf)],
      sometimes: present(schema.then, schema.else, ...dependenciesOf(schema).map(([, is]) => is)),
      tested: present(schema.if, schema.not),
    };
  }

  /** Some schemas, and all that `next` leads to from them. */
  reach(
    schemas: unknown[],
    next: (applied: ReturnType<SchemaDocument["applied"]>) => unknown[],
  ): JsonSchema[] {
    const found = new Set(schemas.filter(isRecord));
    for (const schema of found) {
      for (const other of next(this.applied(schema))) if (isRecord(other)) found.add(other);
    }
    return [...found];
  }
}
