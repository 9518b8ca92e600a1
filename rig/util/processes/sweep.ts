// The program that the watcher runs if wirerig has died and left processes: sweep.js PID[:exited]...
import { setTimeout as sleep } from "node:timers/promises";
import { familyOf, GRACE_MS, signalAll, survivorsOf } from "./family.js";
import { listProcesses } from "./table.js";

const POLL_MS = 100;

const leaders = process.argv
  .slice(2)
  .map((word) => ({ pid: Number.parseInt(word, 10), exited: word.endsWith(":exited") }));
let family = familyOf(leaders, listProcesses());

// Their input ended when wirerig did, so the steps are those of an ordinary close.
for (const signal of ["SIGTERM", "SIGKILL"] as const) {
  for (let waited = 0; waited < GRACE_MS && family.length > 0; waited += POLL_MS) {
    await sleep(POLL_MS);
    family = survivorsOf(family, listProcesses());
  }
  signalAll(family, signal);
}
