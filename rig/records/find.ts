import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../util/errors.js";

export interface Stored {
  recordFiles: string[];
  probeFiles: string[];
  /** Subfolders that hold records of their own. They are not read. */
  passedOver: string[];
}

const isFolder = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Hidden files are left out: macOS leaves a binary `._name` beside each file that it copies. */
const entriesOf = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => !name.startsWith("."))
    .sort()
    .map((name) => join(folder, name));

const recordFilesIn = (folder: string): string[] =>
  entriesOf(folder).filter((path) => /\.jsonl$/i.test(path) && !isFolder(path));

/** A folder stands for its *.jsonl files and its probe.json. A named *.json file is a probe file. */
export function findStored(paths: string[]): Stored {
  const stored: Stored = { recordFiles: [], probeFiles: [], passedOver: [] };
  const named = paths.map((path) => join(path, "."));
  const isPassedOver = (entry: string): boolean =>
    isFolder(entry) && recordFilesIn(entry).length > 0 && !named.includes(entry);
  for (const path of new Set(paths)) {
    if (!existsSync(path)) {
      throw new InputError(`${path} does not exist. Name a folder or file that a run has written.`);
    }
    if (!isFolder(path)) {
      (/\.json$/i.test(path) ? stored.probeFiles : stored.recordFiles).push(path);
      continue;
    }
    stored.recordFiles.push(...recordFilesIn(path));
    stored.probeFiles.push(...[join(path, "probe.json")].filter(existsSync));
    stored.passedOver.push(...entriesOf(path).filter(isPassedOver));
  }
  return stored;
}
