// No handler runs on SIGKILL, so another process has to notice it. The watcher reads a pipe that
// only this process holds. It stands beside the servers, and never between them and us.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Writable } from "node:stream";
import { packageFile } from "../package.js";
import type { Leader } from "./family.js";

/**
 * A shell, as a second Node would compete with the first server's start-up. Each line lists all the
 * leaders, and the last one counts. If Node can't run, the groups of live leaders are just killed.
 */
const SCRIPT = [
  "while read -r line; do leaders=$line; done",
  '[ -n "$leaders" ] || exit 0',
  '"$1" "$2" $leaders && exit',
  'for pid in $leaders; do case $pid in *:*) ;; *) kill -9 "-$pid" ;; esac; done',
].join("; ");

/** What Node and `ps` may need in order to start. No key goes with them. */
const PASSED_ON = /^(PATH|(DY)?LD_LIBRARY_PATH)$/;

let watcher: ChildProcessByStdio<Writable, null, null> | undefined;

/** We wait for it to end, since in a container with no init an orphan stays as a zombie. */
function stopWatcher(): void {
  watcher?.ref();
  watcher?.stdin.end();
  watcher = undefined;
}

/** Does nothing if one is running. Call it early, to keep its few milliseconds out of a start-up time. */
export function startWatcher(): void {
  if (watcher || process.platform === "win32") return;
  const sweep = packageFile("dist/rig/util/processes/sweep.js");
  const started = spawn("/bin/sh", ["-c", SCRIPT, "wirerig-watcher", process.execPath, sweep], {
    // It holds no folder or output of ours, and a signal to our group misses it.
    cwd: "/",
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
  });
  const forget = (): void => {
    if (watcher === started) watcher = undefined;
  };
  started.on("error", forget).on("exit", forget);
  if (started.pid === undefined) return;
  started.unref();
  (started.stdin as Socket).unref().on("error", forget);
  watcher = started;
  if (!process.listeners("beforeExit").includes(stopWatcher)) process.on("beforeExit", stopWatcher);
}

/** Names all that must be stopped if this process dies now. */
export function watch(leaders: Leader[]): void {
  const words = leaders.map(({ pid, exited }) => (exited ? `${pid}:exited` : pid));
  watcher?.stdin.write(`${words.join(" ")}\n`);
}
