import { createReadStream } from "node:fs";
import { InputError } from "../util/errors.js";
import { checkFormat, parseInput } from "../util/files.js";
import { tryParse } from "../util/json.js";
import type { QuickParser } from "./quick.js";
import { RECORD_FORMAT, type RunRecord, recordSchema } from "./record.js";

export type Warn = (message: string) => void;

/** The start of a record, or the zeros that a power cut leaves. */
const looksTorn = (text: string): boolean => text.startsWith("{") || text.startsWith("\0");

/** A line may end in "\r" too, alone or before the "\n". */
const splitAtReturns = (line: string): string[] => line.replace(/\r$/, "").split("\r");

/** A few lines at a time. readline reads a thousand ahead, which is slower and takes more memory. */
export async function* linesOf(file: string): AsyncGenerator<string[]> {
  let unfinished = "";
  for await (const chunk of createReadStream(file, "utf8") as AsyncIterable<string>) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    yield lines.some((line) => line.includes("\r")) ? lines.flatMap(splitAtReturns) : lines;
  }
  yield splitAtReturns(unfinished);
}

/** Undefined if it is torn. */
function recordIn(text: string, where: string): RunRecord | undefined {
  const value = tryParse(text);
  if (value === undefined) {
    if (looksTorn(text)) return undefined;
    throw new InputError(
      `${where} is not JSON. A records file is UTF-8, with one whole record on each line: mend or remove that line, or save the file again as UTF-8.`,
    );
  }
  checkFormat(value, RECORD_FORMAT, where);
  return parseInput(recordSchema, value, `${where} is not a wirerig record`);
}

async function* readFile(file: string, warn: Warn, quick?: QuickParser): AsyncGenerator<RunRecord> {
  const torn: number[] = [];
  let number = 0;
  for await (const lines of linesOf(file)) {
    for (const line of lines) {
      number += 1;
      // `trim` takes a byte-order mark too.
      const text = line.trim();
      if (text === "") continue;
      const record = quick?.(text) ?? recordIn(text, `${file}, line ${number},`);
      if (record) yield record;
      else torn.push(number);
    }
  }
  if (torn.length > 0) {
    const lines = `${torn.slice(0, 10).join(", ")}${torn.length > 10 ? ", ..." : ""}`;
    warn(`${file}: skipped ${torn.length} torn or damaged record(s), at line ${lines}.`);
  }
}

/** Streams the records of several files. A torn line, or a record met before, is skipped aloud. */
export async function* readRecords(
  files: string[],
  warn: Warn,
  idOf = (record: RunRecord): string => record.id,
  quick?: QuickParser,
): AsyncGenerator<RunRecord> {
  const ids = new Set<string>();
  let repeated = 0;
  for (const file of files) {
    for await (const record of readFile(file, warn, quick)) {
      const id = idOf(record);
      if (ids.has(id)) repeated += 1;
      else yield record;
      ids.add(id);
    }
  }
  if (repeated > 0) warn(`Skipped ${repeated} record(s) whose id had already been read.`);
}
