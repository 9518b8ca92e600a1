// Concealing for a file, in a way that can be undone by whoever has the values.

import { z } from "zod";
import { literally } from "../util/text.js";
import type { NamedValue } from "./classify.js";
import { type Conceal, concealer, type Secret } from "./conceal.js";
import { digestOf, sameDigest } from "./digest.js";
import { writerOf } from "./forms.js";

/** `label` is what stands in brackets: the name, with a number after it if that was taken. */
export const storedSecretsSchema = z.array(
  z.object({ name: z.string(), label: z.string(), digest: z.string() }),
);
export type StoredSecrets = z.infer<typeof storedSecretsSchema>;

/**
 * Gives each value a label that no other has, and that `verbatim` doesn't hold already. So two values
 * never look alike, and text that only looks like a label is never taken for one.
 */
export function concealApart(
  secrets: Secret[],
  verbatim: unknown = "",
  onLabel?: (secret: Secret, label: string) => void,
): Conceal {
  const labels = new Map<string, string>();
  function newLabel(secret: Secret): string {
    const text = JSON.stringify(verbatim);
    const isTaken = (label: string): boolean =>
      [...labels.values()].includes(label) ||
      text.includes(`[${label}]`) ||
      text.includes(`[${label}:`);
    let label = secret[0];
    for (let number = 2; isTaken(label); number += 1) label = `${secret[0]} ${number}`;
    labels.set(secret[1], label);
    onLabel?.(secret, label);
    return label;
  }
  return concealer(secrets, (secret) => labels.get(secret[1]) ?? newLabel(secret));
}

/** For one record or one path's probe, of which `verbatim` may be put back. `found` fills as secrets are met. */
export function storing(
  secrets: Secret[],
  verbatim: unknown,
): { conceal: Conceal; found: StoredSecrets } {
  const found: StoredSecrets = [];
  const conceal = concealApart(secrets, verbatim, ([name, value], label) =>
    found.push({ name, label, digest: digestOf(value) }),
  );
  return { conceal, found };
}

/** Gives each label, in each of its forms, to `write`. Undefined leaves it as it is. */
function replacer<T extends { label: string }>(
  entries: T[],
  write: (entry: T, form: (value: string) => string) => string | undefined,
): Conceal {
  if (entries.length === 0) return (text) => text;
  const byLabel = new Map(entries.map((entry) => [entry.label, entry]));
  const pattern = new RegExp(
    `\\[(${[...byLabel.keys()].map(literally).join("|")})(:[a-z0-9:-]+)?]`,
    "g",
  );
  return (text) =>
    text.replace(pattern, (match, label: string, ending = "") => {
      const form = writerOf(ending);
      return (form && write(byLabel.get(label) as T, form)) ?? match;
    });
}

/** Stored texts that are the same after this were the same before they were concealed. */
export const byDigest = (stored: StoredSecrets = []): Conceal =>
  replacer(stored, ({ digest }) => digest);

export interface Restorer {
  /** For what is compared. A secret that has changed since gets words that match nothing. */
  read: Conceal;
  /** For what is sent, with today's values. */
  send: Conceal;
  /** The values that may be put back. They were secrets then, and so still are. */
  secrets: Secret[];
  /** Names that `read` met and gave today's value, though it can't tell if that was the value then. */
  unverified: Set<string>;
  /** Names that `send` met, and has no value for. */
  missing: Set<string>;
  /** Names that `send` met, and gave another value than they had. */
  changed: Set<string>;
}

/** Files with no list of their secrets concealed every value from this length, with no digest. */
export const concealedWithoutDigests = (given: NamedValue[]): NamedValue[] =>
  given.filter(({ value }) => value.length >= 6);

/**
 * A stored secret is the value that has its digest, under whatever name, or one of the `guesses`. If
 * none has, it has changed to the first that is given under its name.
 */
export function restorer(
  stored: StoredSecrets | undefined,
  given: NamedValue[],
  guesses: (secret: StoredSecrets[number]) => string[] = () => [],
): Restorer {
  const listed =
    stored ?? concealedWithoutDigests(given).map(({ name }) => ({ name, label: name, digest: "" }));
  const entries = listed.map((secret) => {
    const { name, label, digest } = secret;
    const isIt = (value: string): boolean | undefined =>
      digest ? sameDigest(digest, digestOf(value)) : undefined;
    const named = given.filter((each) => each.name === name).map(({ value }) => value);
    const value =
      named.find(isIt) ??
      given.map(({ value }) => value).find(isIt) ??
      guesses(secret).find(isIt) ??
      named[0];
    return { name, label, value, same: value !== undefined && isIt(value) };
  });
  const [unverified, missing, changed] = [new Set<string>(), new Set<string>(), new Set<string>()];
  return {
    read: replacer(entries, ({ name, value, same }, form) => {
      if (value === undefined || same === false) return `[${name}, as it was]`;
      if (!same) unverified.add(name);
      return form(value);
    }),
    send: replacer(entries, ({ name, value, same }, form) => {
      if (value === undefined) missing.add(name);
      else if (same === false) changed.add(name);
      return value && form(value);
    }),
    secrets: stored
      ? entries.flatMap(({ name, value }): Secret[] => (value ? [[name, value]] : []))
      : [],
    unverified,
    missing,
    changed,
  };
}
