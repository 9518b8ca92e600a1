// Keeping to the workspace. The server and the program each check for themselves.
import { lstatSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";

export const DRAFTS = ".drafts";

export class OutsideWorkspace extends Error {
  readonly code = "path_leaves_workspace";
}

const leaves = (path: string): boolean =>
  path === ".." || path.startsWith(`..${sep}`) || isAbsolute(path);

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/**
 * Where a path really is, relative to `root`, which is a real path. It need not exist. Throws an
 * `OutsideWorkspace` if it leaves at any step, or meets a link that leads nowhere.
 */
export function within(root: string, path: string): string {
  const outside = new OutsideWorkspace(`${JSON.stringify(path)} leaves the workspace.`);
  const lexical = relative(root, resolve(root, path));
  if (path.includes("\0") || leaves(lexical)) throw outside;
  let real = root;
  for (const name of lexical.split(sep)) {
    real = join(real, name);
    if (!isLink(real)) continue;
    try {
      real = realpathSync(real);
    } catch {
      throw outside;
    }
    if (leaves(relative(root, real))) throw outside;
  }
  return relative(root, real).replaceAll(sep, "/");
}

/** For a path that is to be written or deleted. A link inside would make it another file than the one named. */
export function withinUnlinked(root: string, path: string): string {
  const real = within(root, path);
  if (real !== relative(root, resolve(root, path)).replaceAll(sep, "/"))
    throw new OutsideWorkspace(`${JSON.stringify(path)} passes through a link.`);
  return real;
}

/** Takes what `within` gave. Some file systems ignore case. */
export const isDraft = (path: string): boolean => path.toLowerCase().split("/")[0] === DRAFTS;
