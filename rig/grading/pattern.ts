// Runs a user's regular expression, which may backtrack for years.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { runWithin } from "../util/time-limit.js";
import { plainTypography } from "./plain-text.js";

const QUICK_MS = 20;
const LIMIT_MS = 2000;

/** Undefined if it takes more than a moment. */
function testQuickly(pattern: RegExp, text: string, ms = QUICK_MS): boolean | undefined {
  try {
    return runWithin(ms, () => pattern.test(text));
  } catch {
    return undefined;
  }
}

const IN_WORKER = `const { parentPort, workerData: { pattern, text } } = require("node:worker_threads");
parentPort.postMessage(pattern.test(text));`;

/** On this thread, the wait would count in the times and timeouts of the other runs in progress. */
async function testInWorker(pattern: RegExp, text: string): Promise<boolean> {
  const worker = new Worker(IN_WORKER, { eval: true, execArgv: [], workerData: { pattern, text } });
  let signal: AbortSignal | undefined;
  try {
    await once(worker, "online");
    signal = AbortSignal.timeout(LIMIT_MS);
    return (await once(worker, "message", { signal }))[0];
  } catch (error) {
    if (!signal?.aborted) throw error;
    throw new Error(
      `the pattern ${pattern} was stopped after ${LIMIT_MS / 1000} s on a reply of ${text.length} characters. Rewrite it with no repeat inside a repeat: a+ for (a+)+.`,
    );
  } finally {
    await worker.terminate();
  }
}

/** A pattern that may name a typographic character is given the reply as it was written. */
const namesTypography = ({ source }: RegExp): boolean =>
  plainTypography(source) !== source || /\\[upPx]/.test(source);

/** Rejects if the pattern runs out of time, since then nobody knows whether the reply was right. */
export async function matches(pattern: RegExp, reply: string): Promise<boolean> {
  const text = (namesTypography(pattern) ? reply : plainTypography(reply)).trim();
  return testQuickly(pattern, text) ?? testInWorker(pattern, text);
}

/** One that fits empty text fits at an end of any text, unless it has both anchors or forbids something. */
export function matchesAnything(pattern: RegExp): boolean {
  const { source } = pattern;
  const mayRefuse = /\(\?<?!|\\B/.test(source) || (source.includes("^") && source.includes("$"));
  // The long limit, or a busy machine would let such a pattern pass for a check.
  return !mayRefuse && testQuickly(pattern, "", LIMIT_MS) === true;
}
