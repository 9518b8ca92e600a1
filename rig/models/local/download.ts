import { createHash } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { messageOf, RigFailure } from "../../util/errors.js";
import { writeAtomically } from "../../util/files.js";
import { isOutOfSpace, WriteError } from "../../util/write-error.js";

export interface RemoteFile {
  url: string;
  sha256: string;
}

export interface Job {
  signal: AbortSignal;
  progress(message: string): void;
}

const PROGRESS_STEP = 250_000_000;

/** The file appears under its name only once it is whole and has the expected hash. */
export async function download(
  { url, sha256 }: RemoteFile,
  target: string,
  job: Job,
): Promise<void> {
  if (existsSync(target)) return;
  const hash = createHash("sha256");
  async function* watch(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    for await (const chunk of chunks) {
      hash.update(chunk);
      bytes += chunk.length;
      if (bytes % PROGRESS_STEP < chunk.length)
        job.progress(`${Math.round(bytes / 1e6)} MB so far`);
      yield chunk;
    }
  }
  job.progress(`downloading ${url}`);
  try {
    const { ok, status, body } = await fetch(url, { signal: job.signal });
    if (!ok || !body) throw new Error(`HTTP ${status}`);
    await writeAtomically(target, async (partial) => {
      await pipeline(watch(body), createWriteStream(partial));
      if (hash.digest("hex") !== sha256) throw new Error("its SHA-256 is not the expected one");
    });
  } catch (error) {
    if (isOutOfSpace(error)) throw new WriteError(target, error, "give --store another folder");
    throw new RigFailure(
      `Can't download ${url}: ${messageOf(error)}. Try again, or fetch the model yourself and pass its folder as --weights.`,
    );
  }
}
