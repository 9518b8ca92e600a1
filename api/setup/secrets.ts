import type { Target } from "../../client/targets/target.js";
import { classifyAll } from "../../client/targets/values.js";
import { type Condition, serverOf } from "../../rig/core/condition.js";
import type { Suite } from "../../rig/core/suite.js";
import type { RunContext } from "../../rig/experiment/run.js";
import { restoreRecord } from "../../rig/records/conceal.js";
import type { RunRecord } from "../../rig/records/record.js";
import { isNamed, type NamedValue, soughtIn } from "../../rig/secrets/classify.js";
import type { Secret } from "../../rig/secrets/conceal.js";
import { distinct } from "../../rig/util/collections.js";
import { InputError } from "../../rig/util/errors.js";
import { warn } from "../../scripts/terminal/output.js";

/** A server may read a secret for itself, as from its own .env file, so `--secret` may name the shell's. */
export function fromShell(name: string): Secret {
  const value = process.env[name];
  if (value) return [name, value];
  throw new InputError(
    `--secret ${name.replace(/=.*/s, "=...")} names nothing that a server is given, and no variable in the shell. Give just the name, such as --env TENANT=acme --secret TENANT.`,
  );
}

/**
 * All that the servers and the suite are given. Where two servers have a value of one name, a stored
 * secret that has changed gets the first, so the named server's come first.
 */
export function givenValues(
  targets: Target[],
  { env = [] }: Pick<Suite, "env">,
  { secret = [] }: { secret?: string[] } = {},
  server?: string,
): NamedValue[] {
  const ofSuite = env.filter((name) => process.env[name]).map(fromShell);
  const values = [
    ...targets
      .toSorted((a, b) => Number(b.name === server) - Number(a.name === server))
      .flatMap((target) => target.values),
    ...classifyAll(ofSuite, secret),
  ];
  const others = secret.filter((name) => !values.some((each) => isNamed(each.name, [name])));
  return [...values, ...classifyAll(others.map(fromShell), secret)];
}

/** Throws, before anything is spent, if a run to fork needs a secret that nothing gives. */
export function secretsOfRuns(
  valuesFor: (server?: string) => NamedValue[],
  conditions: Condition[],
  sources: RunRecord[] = [],
): Required<Pick<RunContext, "secrets" | "restore">> {
  const secrets = soughtIn(valuesFor());
  const unverified = new Set<string>();
  for (const server of distinct(conditions.map(serverOf))) {
    const values = valuesFor(server);
    for (const source of sources) {
      const restored = restoreRecord(source, values);
      for (const secret of restored.secrets)
        if (!secrets.some(([, value]) => value === secret[1])) secrets.push(secret);
      warnOfChanged(restored.changed);
      for (const name of restored.unverified) unverified.add(name);
    }
  }
  if (unverified.size > 0)
    warn(
      `The runs to fork can't show what ${[...unverified].join(" and ")} held then, so it is taken to be unchanged.`,
    );
  return {
    secrets,
    restore: (source, condition) => restoreRecord(source, valuesFor(serverOf(condition))).record,
  };
}

const told = new Set<string>();

/** The model may have meant the same letters as an ordinary word, so this is worth knowing. */
export function warnOfChanged(names: string[]): void {
  for (const name of names.filter((each) => !told.has(each))) {
    told.add(name);
    warn(
      `${name} has changed since it was recorded. Calls that held it are sent with the new value.`,
    );
  }
}
