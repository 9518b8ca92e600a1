import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import type { JsonSchema } from "../../core/path.js";
import { compiledPattern } from "../solve/patterns.js";
import { placesIn } from "../walk.js";

/** A pattern that can't be compiled spoils only the values that meet it. */
const regExp = Object.assign(
  (source: string) =>
    compiledPattern(source) ?? {
      test: (): boolean => {
        throw new SyntaxError(`Not a pattern: ${source}`);
      },
      toString: (): string => source,
    },
  { code: "regExp" },
);

/** A copy without the older spellings that Ajv refuses. */
function respelled({ $schema, $async, ...root }: JsonSchema): JsonSchema {
  const copy: JsonSchema = structuredClone(root);
  for (const { schema } of placesIn(copy)) {
    delete schema.id;
    if (schema.type === undefined || schema.nullable !== true) delete schema.nullable;
    if (typeof schema.required === "boolean") delete schema.required;
    for (const [flag, bound] of [
      ["exclusiveMinimum", "minimum"],
      ["exclusiveMaximum", "maximum"],
    ] as const) {
      if (typeof schema[flag] === "boolean")
        schema[flag] = schema[flag] ? schema[bound] : undefined;
    }
  }
  return copy;
}

function compile(schema: JsonSchema): (value: unknown) => unknown {
  const options = {
    strict: false,
    validateSchema: false,
    meta: false,
    logger: false,
    ownProperties: true,
    inlineRefs: false,
    // Otherwise each property nests the compiled code one level deeper.
    allErrors: true,
    formats: fullFormats,
    code: { optimize: false, regExp },
  } as const;
  const copy = respelled(schema);
  const isDraft7 = placesIn(copy).some((place) => Array.isArray(place.schema.items));
  return (isDraft7 ? new Ajv(options) : new Ajv2020(options)).compile(copy);
}

/** Whether Ajv accepts a value, or undefined if it can't say. Compiles on the first call. */
export function validatorOf(schema: JsonSchema): (value: unknown) => boolean | undefined {
  let validate: ((value: unknown) => unknown) | undefined;
  return (value) => {
    try {
      if (!validate) {
        validate = () => undefined;
        validate = compile(schema);
      }
      return validate(value) as boolean | undefined;
    } catch {
      return undefined;
    }
  };
}
