// The proxy's log: a line of JSON for each message as its sender wrote it, and for each fault.
import { openSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import type { Frame } from "../core/path.js";
import { concealer, type Secret } from "../secrets/conceal.js";
import { storedSecretsSchema, storing } from "../secrets/stored.js";
import { appendOrUndo } from "../util/append.js";
import { messageOf } from "../util/errors.js";
import { prepareFolder } from "../util/files.js";
import { tryParse } from "../util/json.js";
import { WriteError } from "../util/write-error.js";

const entrySchema = z.object({
  at: z.string(),
  from: z.enum(["client", "server", "proxy"]),
  text: z.string().optional(),
  secrets: storedSecretsSchema.optional(),
});

export interface FrameLog {
  frame(from: Frame["from"], text: string): void;
  fault(id: unknown, kind: string): void;
}

/** Appends, since a client starts its servers again and again. Each line is written at once and whole. */
export function openFrameLog(
  file: string,
  secrets: Secret[],
  onFailure: (message: string) => void,
): FrameLog {
  prepareFolder(dirname(file));
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "a", 0o600);
  } catch (error) {
    throw new WriteError(file, error, "give --log another file");
  }
  const write = (entry: object): void => {
    if (descriptor === undefined) return;
    try {
      const line = JSON.stringify({ at: new Date().toISOString(), ...entry });
      appendOrUndo(file, descriptor, `${line}\n`);
    } catch (error) {
      descriptor = undefined;
      onFailure(`The log ends here, as ${file} can't be written (${messageOf(error)}).`);
    }
  };
  // Labels are chosen for each line anew, which only a line that holds a secret need pay for.
  const concealAny = concealer(secrets);
  return {
    frame(from, text) {
      if (concealAny(text) === text) return write({ from, text });
      const { conceal, found } = storing(secrets, text);
      write({ from, text: conceal(text), secrets: found });
    },
    fault: (id, fault) => write({ from: "proxy", fault, id }),
  };
}

/** Undefined for a line that is not of such a log. */
export const logEntryOf = (line: string): z.infer<typeof entrySchema> | undefined =>
  entrySchema.safeParse(tryParse(line)).data;
