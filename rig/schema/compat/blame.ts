import { groupBy } from "../../util/collections.js";
import type { SchemaEdit } from "./edits.js";
import { isCertain, type Result } from "./harm.js";

/** What `edits` break, beyond what `known` do. Undefined if they are shown to break nothing. */
export type Ask = (edits: SchemaEdit[], known: SchemaEdit[]) => Result | undefined;

/** By the first key at which their paths part. */
function split(edits: SchemaEdit[]): SchemaEdit[][] {
  for (let depth = 0; ; depth += 1) {
    const parts = groupBy(edits, ({ keys }) => keys[depth]);
    if (parts.length > 1) return parts;
  }
}

/**
 * Which edits do the harm. It goes from the whole schema down, as edits that make up for each other,
 * such as two branches that swap places, are harmless only together. Each has a place of its own.
 */
export function blame(edits: SchemaEdit[], ask: Ask): Map<SchemaEdit, Result> {
  const harm = ask(edits, []);
  if (harm === undefined) return new Map();
  if (edits.length === 1) return new Map(edits.map((edit) => [edit, harm]));
  const blamed = new Map(split(edits).flatMap((part) => [...blame(part, ask)]));

  // Some do harm only together. Each that isn't needed for it is let off.
  const known = [...blamed.keys()];
  let suspects = edits.filter((edit) => !blamed.has(edit));
  if (suspects.length === 0) return blamed;
  let joint: Result | undefined = known.length === 0 ? harm : ask(edits, known);
  if (joint === undefined) return blamed;
  for (const suspect of [...suspects]) {
    const others = suspects.filter((edit) => edit !== suspect);
    const without: Result | undefined =
      others.length > 0 ? ask([...known, ...others], known) : undefined;
    if (without?.cutShort) break;
    if (without && (isCertain(without) || !isCertain(joint))) [suspects, joint] = [others, without];
  }
  for (const suspect of suspects) blamed.set(suspect, joint);
  return blamed;
}
