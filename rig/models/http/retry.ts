// The only place where a model request is sent again. The SDKs' own retries are off.

import { setTimeout as sleep } from "node:timers/promises";
import type { Model } from "../../core/model.js";
import { ModelError } from "../../util/errors.js";
import { excerpt } from "../../util/text.js";
import type { OnNotice } from "../settings.js";

const MOST_RETRIES = { overload: 20, transient: 2 };
const FIRST_PAUSE_MS = { overload: 1000, transient: 500 };
const LONGEST_PAUSE_MS = 60_000;
const MOST_WAIT_MS = 600_000;
/** Runs under way at once all fail together, and one line says it for them all. */
const NOTICE_EVERY_MS = 15_000;

function duration(ms: number): string {
  return ms < 120_000 ? `${Math.ceil(ms / 1000)} s` : `${Math.round(ms / 60_000)} min`;
}

/**
 * Doubles each time, with jitter. It is never less than the server asked for. It may be up to 60
 * times that, or a server that keeps asking for one second would use up the retries in twenty.
 */
function pauseMs(firstMs: number, earlier: number, askedMs: number | undefined): number {
  const backoff = Math.min(firstMs * 2 ** earlier, LONGEST_PAUSE_MS) * (1 - Math.random() / 4);
  return Math.round(askedMs ? Math.max(askedMs, Math.min(backoff, askedMs * 60)) : backoff);
}

/** Rejects with the last failure when it gives up, or when the signal aborts. */
export async function retry<T>(
  attempt: () => Promise<T>,
  signal: AbortSignal,
  onNotice?: OnNotice,
  mostWaitMs = MOST_WAIT_MS,
): Promise<{ value: T; retries: number; waitedMs: number }> {
  const made = { overload: 0, transient: 0 };
  let waitedMs = 0;
  for (;;) {
    const retries = made.overload + made.transient;
    try {
      return { value: await attempt(), retries, waitedMs };
    } catch (error) {
      if (!(error instanceof ModelError && error.request.retry) || signal.aborted) throw error;
      const { retry: cause, retryAfterMs } = error.request;
      const ms = pauseMs(FIRST_PAUSE_MS[cause], made[cause], retryAfterMs);
      if (made[cause] === MOST_RETRIES[cause] || waitedMs + ms > mostWaitMs) {
        if (cause === "transient") throw error;
        const asked = retryAfterMs ? ` It asks for a wait of ${duration(retryAfterMs)}.` : "";
        const tried = retries > 0 ? ` Gave up after ${duration(waitedMs)}.` : "";
        throw new ModelError(error.message + asked + tried, error.kind, error.request);
      }
      const more = cause === "overload" ? `, for up to ${duration(mostWaitMs - waitedMs)}` : "";
      onNotice?.(`Trying again in ${duration(ms)}${more}. ${excerpt(error.message, 200)}`);
      await sleep(ms, undefined, { signal }).catch(() => {});
      if (signal.aborted) throw error;
      made[cause] += 1;
      waitedMs += ms;
    }
  }
}

function throttled(onNotice: OnNotice | undefined): OnNotice {
  let last = Number.NEGATIVE_INFINITY;
  return (message) => {
    if (Date.now() - last < NOTICE_EVERY_MS) return;
    last = Date.now();
    onNotice?.(message);
  };
}

const retrying = new WeakMap<Model, { attempt: Model; onNotice?: OnNotice }>();

/** Waits out an overloaded API for minutes, and tries twice more after any other passing failure. */
export function withRetries(attempt: Model, onNotice?: OnNotice): Model {
  const notice = throttled(onNotice);
  const model: Model = {
    async respond(request, signal) {
      const { value, ...delay } = await retry(
        () => attempt.respond(request, signal),
        signal,
        notice,
      );
      return delay.retries > 0 ? { ...value, ...delay } : value;
    },
  };
  retrying.set(model, { attempt, onNotice });
  return model;
}

/** Puts `wrap` inside a model's retries, so that it sees each request that could be billed. */
export function aroundEachAttempt(model: Model, wrap: (attempt: Model) => Model): Model {
  const parts = retrying.get(model);
  return parts ? withRetries(wrap(parts.attempt), parts.onNotice) : wrap(model);
}
