// What a command does when stdout or stderr can't be written to.
import { fstatSync, writeFileSync } from "node:fs";
import { codeOf, WriteError } from "../../rig/util/write-error.js";
import { log } from "./output.js";

const lost = new AbortController();

/** Aborts when results can't be written, as on a full disk. A closed pipe doesn't count. */
export const stdoutLost = lost.signal;

/** Node writes to a file once, and ignores a short count: a full disk would cut a report silently. */
function finishShortWrites(): void {
  if (!fstatSync(process.stdout.fd).isFile()) return;
  process.stdout._write = (chunk: Buffer, _, done) => {
    try {
      writeFileSync(process.stdout.fd, chunk);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}

export function guardStreams(): void {
  finishShortWrites();
  process.stdout.on("error", (error) => {
    // A reader that leaves early, as `head` does, is no failure.
    if (["EPIPE", "ECONNRESET"].includes(codeOf(error) ?? "") || stdoutLost.aborted) return;
    log(`error: ${new WriteError("stdout", error, "send it elsewhere").message}`);
    process.exitCode ||= 2;
    lost.abort();
  });
  // Work goes on without its progress, and there is nowhere left to say so.
  process.stderr.on("error", () => {});
}
