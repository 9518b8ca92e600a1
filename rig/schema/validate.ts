import { Ajv2020 } from "ajv/dist/2020.js";
import type { JsonSchema } from "../core/path.js";

const META_SCHEMA = "https://json-schema.org/draft/2020-12/schema";

const ajv = new Ajv2020({ strict: false, validateFormats: false, code: { optimize: false } });

/** Where a schema breaks JSON Schema 2020-12, whichever draft its `$schema` names. */
export function schemaProblem(schema: JsonSchema): string | undefined {
  if (ajv.validate(META_SCHEMA, schema)) return undefined;
  const [first] = ajv.errors ?? [];
  return `${first?.instancePath} ${first?.message}`;
}
