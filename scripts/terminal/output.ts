import { InputError, RigFailure } from "../../rig/util/errors.js";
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

/** The options that send the library's progress and warnings to the terminal. */
export const TO_STDERR = { onProgress: log, onWarning: warn };

/** Shows a call's result. If it failed after making one, that is shown before the error. */
export async function shown<T>(call: Promise<T>, show: (result: T) => unknown): Promise<T> {
  const result = await call.catch(async (error) => {
    if (error instanceof InputError && error.result) await show(error.result as T);
    throw error;
  });
  await show(result);
  return result;
}

/** Exits 1 if there are any. */
export function failOn(failures: string[] = []): void {
  if (failures.length > 0) throw new RigFailure(failures.join("\n"));
}
