import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import type { JsonSchema } from "../core/path.js";

const OPTIONS = { strict: false, validateFormats: false, validateSchema: false, meta: false };

/**
 * Where a value breaks a schema. A schema that can't be compiled, as when it refers to another
 * document, accuses no value.
 */
export function valueProblem(schema: JsonSchema, value: unknown): string | undefined {
  const { $schema, $async: _, ...rules } = schema;
  const ajv = /draft-0[467]/.test(String($schema)) ? new Ajv(OPTIONS) : new Ajv2020(OPTIONS);
  try {
    if (ajv.validate(rules, value)) return undefined;
  } catch {
    return undefined;
  }
  const [first] = ajv.errors ?? [];
  return `${first?.instancePath || "the value"} ${first?.message}`;
}
