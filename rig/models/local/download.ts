import { createHash } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { messageOf, RigFailure } from "../../util/errors.js";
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
  const partial = `${target}.partial`;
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
    const response = await fetch(url, { signal: job.signal });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    await pipeline(watch(response.body), createWriteStream(partial));
    if (hash.digest("hex") !== sha256) throw new Error("its SHA-256 is not the expected one");
    await rename(partial, target);
  } catch (error) {
    await rm(partial, { force: true });
    if (isOutOfSpace(error)) throw new WriteError(target, error, "give --store another folder");
    throw new RigFailure(
      `Can't download ${url}: ${messageOf(error)}. Try again, or fetch the model yourself and pass its folder as --weights.`,
    );
  }
}
