import { LEGAL_TOOL_NAME, PORTABLE_NAME_LENGTH } from "../../rig/schema/api-rules.js";

/**
 * A legal, unique name for each tool. One that is legal already is kept, and no tool is given
 * another's, so a server's name and a model's name never mean different tools.
 */
export function modelNames(serverNames: string[]): string[] {
  const taken = new Set(serverNames);
  const kept = new Set<string>();
  const tries = new Map<string, number>();
  return serverNames.map((name) => {
    if (LEGAL_TOOL_NAME.test(name) && !kept.has(name)) {
      kept.add(name);
      return name;
    }
    const stem = name.replace(/[^\w-]/gu, "_").slice(0, PORTABLE_NAME_LENGTH - 6) || "tool";
    let candidate = stem;
    while (taken.has(candidate)) {
      const number = (tries.get(stem) ?? 1) + 1;
      tries.set(stem, number);
      candidate = `${stem}_${number}`;
    }
    taken.add(candidate);
    return candidate;
  });
}
