import { z } from "zod";
import { PLAIN } from "../../client/conditions/built-in.js";
import { REVISIONS } from "../../client/session/sdks/sdk.js";
import { resolveTargets } from "../../client/targets/resolve.js";
import { serverSchema } from "../../client/targets/server.js";
import type { Target } from "../../client/targets/target.js";
import { type Condition, isBuiltIn, serverOf } from "../../rig/core/condition.js";
import { type AccessOptions, headerSecrets } from "../../rig/models/access.js";
import { readAccess } from "../../rig/models/key.js";
import { distinct } from "../../rig/util/collections.js";
import { InputError, pickByName } from "../../rig/util/errors.js";
import type { Settings } from "../options/parse.js";
import { commaList, listOf, names, REPEATABLE, text } from "../options/values.js";

export const serverShape = {
  /** The first is the baseline. They come before those of `server`, `url` and `config`. */
  servers: z.array(serverSchema).min(1, "Give at least one server.").optional(),
  server: listOf(text),
  url: listOf(text),
  config: listOf(text),
  names: commaList
    .refine((given) => !given.includes(""), "It can't be empty.")
    .meta(REPEATABLE)
    .optional(),
  /** Each as "Name: value". */
  header: listOf(z.string()),
  /** Each as "NAME=value". */
  env: listOf(z.string()),
  secret: names,
  cwd: listOf(z.string()),
  revision: z.enum(REVISIONS).optional(),
};

/** OpenAI's key is the model's only if that is the provider. Otherwise a server may have a use for it. */
export async function modelKeys(settings: AccessOptions): Promise<(string | undefined)[]> {
  const accesses = await Promise.all([readAccess(), readAccess(settings.provider)]);
  return [...accesses.map(({ key }) => key), ...(await headerSecrets(settings))];
}

export async function chooseTargets(
  settings: Settings<typeof serverShape> & AccessOptions,
): Promise<Target[]> {
  const servers = [
    ...(settings.servers ?? []),
    ...(settings.server ?? []).map((command) => ({ command })),
    ...(settings.url ?? []).map((url) => ({ url })),
    ...(settings.config ?? []).map((config) => ({ config })),
  ];
  if (servers.length > 0) return resolveTargets(servers, settings, await modelKeys(settings));
  const stray = (["header", "env", "cwd", "names"] as const).find((flag) => settings[flag]);
  if (!stray) return [];
  throw new InputError(`--${stray} is for your own servers. Add --server, --url or --config.`);
}

export const conditionOf = ({ name, spec }: Target): Condition => ({ name, path: spec, ...PLAIN });

/** Undefined for a built-in path. */
export const targetOf = (condition: Condition, targets: Target[]): Target | undefined =>
  isBuiltIn(condition) ? undefined : targets.find(({ name }) => name === serverOf(condition));

/** What is wrong with the servers that can't even be tried, if there are any. */
export function throwIfAnyInvalid(targets: Target[]): void {
  const problems = targets.flatMap(({ name, endpoint }) =>
    typeof endpoint === "string" ? [`${name}: ${endpoint}`] : [],
  );
  if (problems.length > 0) throw new InputError(problems.join("\n"));
}

/** In the order named, each once. */
export function pickConditions(names: string[], offered: Condition[]): Condition[] {
  const all = (name: string): boolean =>
    name === "all" && offered.every((each) => each.name !== name);
  return distinct(
    names.flatMap((name) => (all(name) ? offered : [pickByName("condition", name, offered)])),
  );
}
