import { closeSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from "node:fs";

/** Only if the file still ends in `part`, since another process may append to it too. */
function takeBack(file: string, part: Buffer): void {
  try {
    const descriptor = openSync(file, "r+");
    try {
      const start = fstatSync(descriptor).size - part.length;
      if (start < 0) return;
      const end = Buffer.alloc(part.length);
      readSync(descriptor, end, 0, end.length, start);
      if (end.equals(part)) ftruncateSync(descriptor, start);
    } finally {
      closeSync(descriptor);
    }
  } catch {
    // The torn line stays, and readers skip it.
  }
}

/** Appends all of `text` to `file`, which is open as `descriptor`, or else throws and leaves none of it. */
export function appendOrUndo(file: string, descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  let written = 0;
  try {
    // A disk that fills takes what fits without an error, and refuses only the next write.
    while (written < bytes.length) written += writeSync(descriptor, bytes, written);
  } catch (error) {
    if (written > 0) takeBack(file, bytes.subarray(0, written));
    throw error;
  }
}
