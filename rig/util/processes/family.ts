// Which processes are ours to end: those that we started, and those that they started.
import type { Process } from "./table.js";

/** How long a process gets to act on each request to stop. */
export const GRACE_MS = 1000;

/** A process that we started. It leads a session and a group, which have its id. */
export interface Leader {
  pid: number;
  /** Its id may then be given to another, though not while its session or group has a member. */
  exited: boolean;
}

/** A negative id names a group. False if there is no such process of ours. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** No process can join another's session, so whatever shares one with ours is ours too. */
function withRelatives(known: Process[], table: Process[]): Process[] {
  const pids = new Set(known.map(({ pid }) => pid));
  const sessions = new Set(known.map(({ session }) => session));
  const more = table.filter(
    ({ pid, parent, session }) => !pids.has(pid) && (pids.has(parent) || sessions.has(session)),
  );
  return more.length > 0 ? withRelatives([...known, ...more], table) : known;
}

export function familyOf(leaders: Leader[], table: Process[]): Process[] {
  const sessions = leaders
    .filter(({ pid, exited }) => !(exited && table.some((other) => other.pid === pid)))
    .map(({ pid }) => pid);
  return withRelatives(
    table.filter(({ session }) => sessions.includes(session)),
    table,
  );
}

/** Those of an earlier listing that still run, with any that they have started since. */
export function survivorsOf(earlier: Process[], table: Process[]): Process[] {
  const started = new Map(earlier.map((each) => [each.pid, each.started]));
  return withRelatives(
    table.filter((each) => started.get(each.pid) === each.started),
    table,
  );
}

/** By group, so that a child born since the listing is not missed. */
export function signalAll(family: Process[], signal: NodeJS.Signals): void {
  for (const group of new Set(family.map((each) => each.group))) {
    // To `kill`, 0 is our own group and -1 is every process.
    if (group > 1) sendSignal(-group, signal);
  }
}
