import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** If tidying up takes longer than this, the process exits, and that kills its children. */
const TIDY_UP_MS = 5000;

let signalStatus: number | undefined;

/** The shell's exit status for the signal that was caught, if one was. */
export const interrupted = (): number | undefined => signalStatus;

/**
 * Turns Ctrl-C into an abort, so that work in hand can close its paths. A repeat changes nothing:
 * npm forwards the signal that the terminal has already sent.
 */
export function abortOnInterrupt(controller = new AbortController()): AbortSignal {
  for (const name of SIGNALS) {
    process.on(name, () => {
      signalStatus ??= 128 + constants.signals[name];
      process.exitCode = signalStatus;
      controller.abort();
      // Only a signal sets a deadline: after a failed gate, a pager may still be reading the report.
      setTimeout(() => process.exit(signalStatus), TIDY_UP_MS).unref();
    });
  }
  return controller.signal;
}
