// Faults and recoveries as people write them: `delay:ms=500,call=2`, or the same as an object.
import { z } from "zod";
import {
  type Fault,
  faultSchema,
  type Recovery,
  recoverySchema,
  triggerSchema,
} from "../../rig/core/condition.js";
import type { Item } from "../../rig/core/path.js";
import { groupBy } from "../../rig/util/collections.js";
import { InputError, pickByName } from "../../rig/util/errors.js";
import { parseInput } from "../../rig/util/files.js";
import { isRecord, recordOf } from "../../rig/util/json.js";
import { parseJsonc } from "../../rig/util/jsonc.js";

const RETRYING = { retries: 2, backoffMs: 200, safeOnly: true };

const DEFAULTS: Partial<Record<Fault["kind"] | Recovery["kind"], Item>> = {
  delay: { ms: 3000 },
  split: { pieces: 8 },
  noise: { text: "working...", newline: true },
  "rpc-error": { code: -32603, text: "Internal error" },
  "error-result": { text: "The service is temporarily unavailable." },
  oversize: { bytes: 100_000 },
  "http-error": { status: 503 },
  retry: RETRYING,
  restart: { maxRestarts: 3, ...RETRYING },
};

/** A separator counts only before a bare word, so that an option's text may hold one. */
const splitAt = (text: string, separator: string): string[] =>
  text.split(new RegExp(`\\s*\\${separator}\\s*(?=[a-z-]+\\s*(?:[:,+]|$))`, "i"));

function typed(name: string, text: unknown): unknown {
  if (typeof text !== "string" || name === "text" || name === "tool") return text;
  if (text === "true" || text === "false") return text === "true";
  if (!/^-?(\d+\.?\d*|\.\d+)%?$/.test(text)) return text;
  return Number.parseFloat(text) / (text.endsWith("%") ? 100 : 1);
}

function itemOf(written: unknown): Item {
  if (isRecord(written)) {
    // YAML reads `crash: call=2` as a map.
    const [[kind, options] = [], other] = Object.entries(written);
    if (kind === "kind" || other) return written;
    return isRecord(options)
      ? { ...options, kind }
      : itemOf(options == null ? kind : `${kind}:${options}`);
  }
  if (typeof written !== "string")
    throw new InputError(
      `${JSON.stringify(written)} must be a kind, such as crash:call=2, or an object with a "kind".`,
    );
  const [, kind = "", rest] = /^\s*([^:]*?)\s*(?::(.*))?$/s.exec(written) ?? [];
  const options = (rest?.split(/[,:](?=\s*\w+=)/) ?? []).map((option) => {
    const [, name, value = ""] = /^\s*(\w+)=(.*)$/s.exec(option) ?? [];
    if (!name)
      throw new InputError(`In "${written}", write each option as name=value, as in crash:call=2.`);
    return [name, value.trim()];
  });
  const [[twice] = []] = groupBy(options, ([name]) => name).find((same) => same.length > 1) ?? [];
  if (twice)
    throw new InputError(
      `In "${written}", ${twice} is given twice. For two faults, join them with +.`,
    );
  return { kind, ...Object.fromEntries(options) };
}

/** Each of a flag's `a,b` is one choice, and each of a choice's `a+b` one item. JSON is one choice. */
export function choicesIn(text: string, flag: string): Item[][] {
  if (/^\s*[[{]/.test(text)) return [[parseJsonc(text, flag)].flat().map(itemOf)];
  return splitAt(text, ",").map((choice) => splitAt(choice, "+").map(itemOf));
}

/** With no comma, so that it can stand in a list of conditions. */
export function labelOf(items: Item[]): string {
  const label = ({ kind, at, ...rest }: Item): string => {
    const options = Object.entries({ ...recordOf(at), ...rest });
    return [kind, ...options.map((pair) => pair.join("="))].join(":");
  };
  return items
    .map(label)
    .join("+")
    .replace(/[,\s]+/g, " ");
}

/** The options, with their defaults. A misspelt one must not leave its default in force. */
function optionsOf(
  what: string,
  { kind, ...given }: Item,
  kinds: readonly z.ZodObject[],
  more: string[],
): Item {
  const named = kinds.map(({ shape }) => ({ name: shape.kind.value as Fault["kind"], shape }));
  const { name, shape } = pickByName(what, String(kind ?? ""), named);
  const defaults = DEFAULTS[name] ?? {};
  const valid = [...new Set([...Object.keys({ ...shape, ...defaults }), ...more])].filter(
    (key) => key !== "kind" && key !== "at",
  );
  const stray = Object.keys(given).find((key) => !valid.includes(key));
  if (stray)
    throw new InputError(
      `The ${what} ${name} has no option "${stray}". ${valid.length > 0 ? `It takes ${valid.join(", ")}` : "It takes none"}.`,
    );
  return {
    kind,
    ...defaults,
    ...Object.fromEntries(Object.entries(given).map(([key, value]) => [key, typed(key, value)])),
  };
}

/** With no trigger, it hits `usualCall`. */
export function toFault(written: unknown, usualCall = 1): Fault {
  const { at, ...flat } = itemOf(written);
  const given = { ...recordOf(at), ...flat };
  const { tool, call, chance, newline, ...fault } = optionsOf(
    "fault",
    given,
    faultSchema.options,
    Object.keys(triggerSchema.shape),
  );
  const wrong = `The fault ${fault.kind} has a bad option`;
  const untriggered = [at, tool, call, chance].every((part) => part === undefined);
  const trigger = {
    tool,
    call: untriggered ? usualCall : call === "all" ? undefined : call,
    chance,
  };
  if (
    fault.kind === "noise" &&
    parseInput(z.object({ newline: z.boolean() }), { newline }, wrong).newline
  )
    fault.text = `${String(fault.text).replace(/\n$/, "")}\n`;
  const set = Object.entries(trigger).filter(([, value]) => value !== undefined);
  const checked = parseInput(triggerSchema, Object.fromEntries(set), wrong);
  return parseInput(faultSchema, { ...fault, at: checked }, wrong);
}

export const toFaults = (written: unknown): Fault[] =>
  (typeof written === "string" ? choicesIn(written, "A fault").flat() : [written]).map((item) =>
    toFault(item),
  );

export function toRecovery(written: unknown): Recovery {
  const recovery = optionsOf("recovery", itemOf(written), recoverySchema.options, []);
  return parseInput(recoverySchema, recovery, `The recovery ${recovery.kind} has a bad option`);
}
