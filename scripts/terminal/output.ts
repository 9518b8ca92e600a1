import { printable } from "../../rig/util/text.js";

/** Results go to stdout. */
export function print(text: string): void {
  process.stdout.write(printable(text));
}

/** Progress and errors go to stderr. */
export function log(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function warn(message: string): void {
  log(`warning: ${message}`);
}
