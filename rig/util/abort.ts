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
