import type { JsonSchema } from "../../core/path.js";
import { listOf } from "../../util/json.js";
import type { SchemaDocument } from "../solve/document.js";
import {
  firstVisits,
  indexesIn,
  isDictionary,
  listsKeys,
  namesIn,
  partsOf,
  schemasFor,
  tagsOf,
} from "./names.js";

const spellsOutValue = (schema: JsonSchema): boolean =>
  [schema.const, ...listOf(schema.enum)].some((value) => typeof value === "object" && value);

export interface Declared {
  /** Every key that is named anywhere. */
  names: Set<string>;
  /** For each schema of an object with a fixed set of keys, those named wherever it is used. */
  bySchema: Map<JsonSchema, Set<string>>;
}

export function declaredIn(document: SchemaDocument, spend: (steps: number) => void): Declared {
  const declared: Declared = { names: new Set(), bySchema: new Map() };
  const unfixed = new Set<JsonSchema>();
  const isNew = firstVisits();
  const places: unknown[][] = [[document.root]];
  for (const place of places) {
    if (!isNew(place)) continue;
    for (const tag of tagsOf(place, document)) {
      const schemas = schemasFor(place, document, tag, true);
      const names = new Set(schemas.flatMap(namesIn));
      spend((10 + names.size) * schemas.length);
      for (const name of names) declared.names.add(name);
      const isUnfixed = schemas.some((schema) => isDictionary(schema) || spellsOutValue(schema));
      for (const schema of schemas) {
        const earlier = declared.bySchema.get(schema) ?? [];
        if (isUnfixed) unfixed.add(schema);
        else if (listsKeys(schema, document))
          declared.bySchema.set(schema, new Set([...earlier, ...names]));
      }
      if (schemas.some(spellsOutValue) || schemas.length === 0) continue;
      for (const name of [...names, undefined]) places.push(partsOf.key(schemas, name));
      for (const index of indexesIn(schemas)) places.push(partsOf.item(schemas, index));
    }
  }
  for (const schema of unfixed) declared.bySchema.delete(schema);
  return declared;
}
