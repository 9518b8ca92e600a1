import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { InputError } from "../util/errors.js";
import { checkFormat, parseInput } from "../util/files.js";
import { tryParse } from "../util/json.js";
import { RECORD_FORMAT, type RunRecord, recordSchema } from "./record.js";

export type Warn = (message: string) => void;

/** The start of a record, or the zeros that a power cut leaves. */
const looksTorn = (text: string): boolean => text.startsWith("{") || text.startsWith("\0");

async function* linesOf(file: string): AsyncGenerator<string> {
  const input = createReadStream(file);
  try {
    yield* createInterface({ input, crlfDelay: Infinity });
  } finally {
    // If the reader stops early, as on a bad line, readline leaves the file open.
    input.destroy();
  }
}

async function* readFile(file: string, warn: Warn): AsyncGenerator<RunRecord> {
  const torn: number[] = [];
  let number = 0;
  for await (const line of linesOf(file)) {
    number += 1;
    // `trim` takes a byte-order mark too.
    const text = line.trim();
    if (text === "") continue;
    const where = `${file}, line ${number},`;
    const value = tryParse(text);
    if (value !== undefined) {
      checkFormat(value, RECORD_FORMAT, where);
      yield parseInput(recordSchema, value, `${where} is not a wirerig record`);
    } else if (looksTorn(text)) {
      torn.push(number);
    } else {
      throw new InputError(
        `${where} is not JSON. A records file is UTF-8, with one whole record on each line: mend or remove that line, or save the file again as UTF-8.`,
      );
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
): AsyncGenerator<RunRecord> {
  const ids = new Set<string>();
  let repeated = 0;
  for (const file of files) {
    for await (const record of readFile(file, warn)) {
      const id = idOf(record);
      if (ids.has(id)) repeated += 1;
      else yield record;
      ids.add(id);
    }
  }
  if (repeated > 0) warn(`Skipped ${repeated} record(s) whose id had already been read.`);
}
