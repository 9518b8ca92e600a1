// How a command ends early. Apart from interrupt.ts, so that a server's start-up loads only this.

/** If tidying up takes longer than this, the process exits, and that kills its children. */
const TIDY_UP_MS = 5000;

const controller = new AbortController();
let signalStatus: number | undefined;

/** Aborts when the command is interrupted, or has failed. */
export const workSignal = controller.signal;

/** The shell's exit status for the signal that was caught, if one was. */
export const interrupted = (): number | undefined => signalStatus;

/** Tells work in hand to make no more requests, and to close its paths. */
export const abortWork = (): void => controller.abort();

/** Only a signal sets a deadline: after a failed gate, a pager may still be reading the report. */
export function interrupt(status: number): void {
  signalStatus ??= status;
  process.exitCode = signalStatus;
  abortWork();
  setTimeout(() => process.exit(signalStatus), TIDY_UP_MS).unref();
}
