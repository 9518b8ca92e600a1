import { toPointer } from "../../util/json.js";
import type { SchemaDocument } from "../solve/document.js";
import {
  firstVisits,
  indexesIn,
  isDictionary,
  listsKeys,
  namesIn,
  partsOf,
  propertiesOf,
  schemasFor,
  tagsOf,
} from "./names.js";

interface Counterparts {
  keys: string[];
  olds: unknown[];
  news: unknown[];
}

/**
 * The fields that `before` names and `after` doesn't, as pointers into a value, in which `*` is any
 * item or key. An object that has become free-form, or a dictionary, has lost none.
 */
export function removedFields(
  before: SchemaDocument,
  after: SchemaDocument,
  spend: (steps: number) => void,
): string[] {
  const removed = new Set<string>();
  const isNew = firstVisits();
  const pending: Counterparts[] = [{ keys: [], olds: [before.root], news: [after.root] }];
  for (const { keys, olds, news } of pending) {
    if (!isNew(olds, news)) continue;
    for (const tag of tagsOf(olds, before)) {
      const [old, now] = [schemasFor(olds, before, tag), schemasFor(news, after, tag)];
      if (old.length === 0 || now.length === 0) continue;
      const names = new Set(
        old
          .flatMap((schema) => Object.entries(propertiesOf(schema)))
          .flatMap(([name, property]) => (property === false ? [] : [name])),
      );
      spend((10 + names.size) * (old.length + now.length));
      const kept = new Set(now.flatMap(namesIn));
      const isFixed =
        (keys.length === 0 || now.some((schema) => listsKeys(schema, after))) &&
        !now.some(isDictionary);
      const visit = (key: string | number | undefined, olds: unknown[], news: unknown[]): void => {
        pending.push({ keys: [...keys, String(key ?? "*")], olds, news });
      };
      for (const name of [...names, undefined]) {
        if (name !== undefined && isFixed && !kept.has(name))
          removed.add(toPointer([...keys, name]));
        else visit(name, partsOf.key(old, name), partsOf.key(now, name));
      }
      for (const index of indexesIn([...old, ...now]))
        visit(index, partsOf.item(old, index), partsOf.item(now, index));
    }
  }
  return [...removed];
}
