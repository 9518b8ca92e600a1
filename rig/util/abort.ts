import { setMaxListeners } from "node:events";

/** Settles as `work` does, or rejects as soon as `signal` aborts. */
export function unlessAborted<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason);
    // Each call in flight listens, and a turn may hold any number of them.
    setMaxListeners(0, signal);
    signal.addEventListener("abort", abort);
    work()
      .finally(() => signal.removeEventListener("abort", abort))
      .then(resolve, reject);
  });
}

type Follower = Pick<AbortController, "signal" | "abort"> & { release(): void };

/** A signal that aborts when `parent` does, until it is released, or when it is told to. */
export function follow(parent?: AbortSignal | null): Follower {
  const controller = new AbortController();
  const abort = (): void => controller.abort(parent?.reason);
  if (parent?.aborted) abort();
  parent?.addEventListener("abort", abort);
  const release = (): void => parent?.removeEventListener("abort", abort);
  return { signal: controller.signal, abort, release };
}
