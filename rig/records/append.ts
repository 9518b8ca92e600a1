import { closeSync, fstatSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { appendOrUndo } from "../util/append.js";
import { prepareFolder } from "../util/files.js";
import { WriteError } from "../util/write-error.js";
import type { RunRecord } from "./record.js";

const NEWLINE = 0x0a;
const BLOCK_BYTES = 4096;

function endsMidLine(descriptor: number): boolean {
  const { size } = fstatSync(descriptor);
  const last = Buffer.of(NEWLINE);
  if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
  return last[0] !== NEWLINE;
}

/** JSON leaves these two as they are, and some line readers, later Node's among them, split there. */
const toLine = (record: RunRecord): string =>
  JSON.stringify(record).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");

export interface RecordFile {
  path: string;
  /**
   * Synchronous, so that no signal handler can run halfway through a record. If the record doesn't
   * fit, this throws, and the file is as it was.
   */
  append(record: RunRecord): void;
}

export const recordFileIn = (folder: string): string => join(folder, "records.jsonl");

/** A full disk still lets a file be opened, so only a write can tell. */
function requireSpace(folder: string): void {
  const trial = join(folder, `.records.${process.pid}.partial`);
  try {
    writeFileSync(trial, Buffer.alloc(BLOCK_BYTES, NEWLINE));
  } finally {
    rmSync(trial, { force: true });
  }
}

export function appendLine(path: string, line: string): void {
  const descriptor = openSync(path, "a+");
  try {
    // A torn line is closed off and left in place, so that it can't swallow this record.
    appendOrUndo(path, descriptor, `${endsMidLine(descriptor) ? "\n" : ""}${line}\n`);
  } finally {
    closeSync(descriptor);
  }
}

/** Fails at once if the file can't be written to, before any run is paid for. */
export function openRecordFile(folder: string): RecordFile {
  const path = recordFileIn(folder);
  prepareFolder(folder);
  try {
    closeSync(openSync(path, "a+"));
    requireSpace(folder);
  } catch (error) {
    throw new WriteError(path, error, "give --out another folder");
  }
  return {
    path,
    append(record) {
      const line = toLine(record);
      try {
        appendLine(path, line);
      } catch (error) {
        throw new WriteError(
          path,
          error,
          "move the folder. Then run the experiment with --resume to make the runs that it lacks",
        );
      }
    },
  };
}
