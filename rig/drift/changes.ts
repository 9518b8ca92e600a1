// The changes between two lists of tool definitions, and the lists that lie between the two.
import type { ToolDefinition } from "../core/path.js";
import { diffNamed, type Entries, numbered } from "../probe/diff.js";
import type { Change } from "../probe/format.js";
import { groupBy } from "../util/collections.js";
import { asJson, keysOf, listOf, recordOf } from "../util/json.js";

export type { Change };

type Named = Pick<ToolDefinition, "name">;
type Place = Pick<Change, "kind"> & { keys: string[] };

const byName = (tools: Named[]): Entries => numbered(asJson(tools), ({ name }) => name);

/**
 * Empty exactly when the lists are the same bytes. A tool that was added or removed has an empty
 * pointer. A new order of the tools has an empty tool too, and a new order of keys has the pointer
 * of their object: both are of the kind `reordered`.
 */
export function definitionChanges(before: Named[], after: Named[]): Change[] {
  return diffNamed(byName(before), byName(after));
}

/** `keys` in the order of `main`. Each that it lacks follows the key that it follows in `other`. */
function ordered(keys: Set<string>, main: string[], other: string[]): string[] {
  const order = main.filter((key) => keys.has(key));
  let next = 0;
  for (const key of other.filter((each) => keys.has(each))) {
    if (!order.includes(key)) order.splice(next, 0, key);
    next = order.indexOf(key) + 1;
  }
  return order;
}

function undoEntries(before: Entries, after: Entries, undone: Place[]): Entries {
  const [old, now] = [new Map(before), new Map(after)];
  const keys = new Set(now.keys());
  for (const { kind, keys: path } of undone.filter((each) => each.keys.length === 1)) {
    if (kind === "added") keys.delete(path[0] as string);
    if (kind === "removed") keys.add(path[0] as string);
  }
  const [main, other] = undone.some((each) => each.keys.length === 0) ? [old, now] : [now, old];
  return ordered(keys, [...main.keys()], [...other.keys()]).map((key) => {
    const inside = undone
      .filter((each) => each.keys[0] === key)
      .map(({ kind, keys: path }) => ({ kind, keys: path.slice(1) }));
    return [key, undoValue(old.get(key), now.get(key), inside)];
  });
}

function undoValue(before: unknown, after: unknown, undone: Place[]): unknown {
  if (undone.length === 0) return after;
  if (undone.some(({ kind, keys }) => keys.length === 0 && kind !== "reordered")) return before;
  const [old, now] = [Object.entries(before as object), Object.entries(after as object)];
  const entries = undoEntries(old, now, undone);
  if (Array.isArray(after)) return entries.map(([, value]) => value);
  return withoutDangling(Object.fromEntries(entries), [before, after]);
}

/** Half of a rename can leave an argument required and not listed, which some APIs refuse. */
function withoutDangling(schema: Record<string, unknown>, sides: unknown[]): unknown {
  const danglingIn = (each: unknown): unknown[] => {
    const { required, properties } = recordOf(each);
    return listOf(required).filter((name) => !Object.hasOwn(recordOf(properties), String(name)));
  };
  const dangling = danglingIn(schema).filter((name) => !sides.flatMap(danglingIn).includes(name));
  if (dangling.length === 0) return schema;
  return {
    ...schema,
    required: listOf(schema.required).filter((name) => !dangling.includes(name)),
  };
}

/**
 * A copy of `after` with some of `definitionChanges(before, after)` taken back. With all of them it is
 * the same bytes as `before`, and with none, as `after`.
 */
export function withUndone<Tool extends Named>(
  before: Tool[],
  after: Tool[],
  undone: Pick<Change, "tool" | "pointer" | "kind">[],
): Tool[] {
  const places = undone.map(({ tool, pointer, kind }) => ({
    kind,
    keys: kind === "reordered" && !tool && !pointer ? [] : [tool, ...keysOf(pointer)],
  }));
  return undoEntries(byName(before), byName(after), places).map(([, tool]) => tool as Tool);
}

/** Groups the places where one edit was made, as when an SDK adds `title` to every argument. */
export function groupChanges(changes: Change[]): Change[][] {
  return groupBy(changes, ({ tool, pointer, kind, before, after }) => {
    if (kind === "reordered") return [kind, tool === ""];
    if (pointer === "") return [kind, { tool }];
    const key = keysOf(pointer).at(-1);
    return kind === "changed" ? [kind, key, before, after] : [kind, key];
  });
}
