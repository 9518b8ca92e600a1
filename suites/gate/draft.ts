import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Result } from "./adapter.js";
import { hashOf, Invalid, MOST_CONTRACT_BYTES, parseContract } from "./program/contract.js";
import { DRAFTS, withinUnlinked } from "./program/paths.js";

/** Inline YAML only ever becomes a file among the drafts. A bad contract leaves none. */
export async function draft(root: string, yaml: string): Promise<Result> {
  if (Buffer.byteLength(yaml) > MOST_CONTRACT_BYTES)
    throw new Invalid("The contract is over the limit of 1 MiB.");
  parseContract(yaml, root);
  const hash = hashOf(yaml);
  const path = withinUnlinked(root, `${DRAFTS}/${hash}.yaml`);
  await mkdir(join(root, DRAFTS), { recursive: true });
  // It is named for its content, so one that is there already is left as it is.
  await writeFile(join(root, path), yaml, { flag: "wx" }).catch((error) => {
    if (error.code !== "EEXIST") throw error;
  });
  return { status: "drafted", exitCode: null, path, hash, draft: true };
}
