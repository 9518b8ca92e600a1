import { constants } from "node:os";
import { startWatcher } from "../../rig/util/processes/watcher.js";
import { interrupt, workSignal } from "./abort.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/**
 * Turns Ctrl-C into an abort, so that work in hand can close its paths. A repeat changes nothing:
 * npm forwards the signal that the terminal has already sent. The watcher sees to other deaths.
 */
export function abortOnInterrupt(): AbortSignal {
  startWatcher();
  for (const name of SIGNALS) process.on(name, () => interrupt(128 + constants.signals[name]));
  return workSignal;
}
