import { resolve } from "node:path";
import { parse as parseEnvFile } from "dotenv";
import { z } from "zod";
import type { Secret } from "../../rig/secrets/conceal.js";
import { InputError } from "../../rig/util/errors.js";
import { parseInput, readText } from "../../rig/util/files.js";
import { withHome } from "./command-line.js";
import type { Source } from "./target.js";
import { urlSource } from "./url.js";
import type { Variables } from "./variables.js";

const word = z.union([z.string(), z.number(), z.boolean()], "expected a string").transform(String);
const words = z.record(z.string(), word.nullable()).nullish();

const entrySchema = z.object({
  type: z.string().nullish(),
  command: z.string().nullish(),
  args: z.array(word).nullish(),
  cwd: z.string().nullish(),
  env: words,
  envFile: z.string().nullish(),
  url: z.string().nullish(),
  serverUrl: z.string().nullish(),
  headers: words,
});
type Entry = z.infer<typeof entrySchema>;

function expandAll(values: Entry["env"], variables: Variables): Secret[] {
  return Object.entries(values ?? {}).flatMap(([name, value]): Secret[] =>
    value === null ? [] : [[name, variables.expand(value)]],
  );
}

function remoteSource(entry: Entry, written: string, variables: Variables): Source {
  const address = variables.expand(written);
  const headers = expandAll(entry.headers, variables);
  variables.throwIfAnyUnset();
  return urlSource(address, headers, written, entry.type === "sse");
}

async function localSource(entry: Entry, written: string, variables: Variables): Promise<Source> {
  const expand = (text: string): string => withHome(variables.expand(text));
  const command = expand(written);
  const args = (entry.args ?? []).map(expand);
  const [cwd, envFile] = [entry.cwd, entry.envFile].map((path) =>
    path ? resolve(variables.workspace, expand(path)) : undefined,
  );
  const own = expandAll(entry.env, variables);
  variables.throwIfAnyUnset();
  const env = [...(envFile ? Object.entries(parseEnvFile(await readText(envFile))) : []), ...own];
  return {
    spec: {
      kind: "command",
      command: written,
      args: entry.args ?? [],
      ...(entry.cwd && { cwd: entry.cwd }),
      env: env.map(([name]) => name),
    },
    endpoint: { command, args, cwd, env: Object.fromEntries(env) },
    given: [],
  };
}

/** Its spec is as the file has it, with no variable filled in. */
export async function entrySource(value: unknown, variables: Variables): Promise<Source> {
  const entry = parseInput(entrySchema, value, "Its entry is not valid");
  const { type, command } = entry;
  const url = entry.url ?? entry.serverUrl;
  if (type && !/^(stdio|sse|(streamable[-_]?)?http)$/i.test(type)) {
    throw new InputError(`Its type is "${type}". Use stdio, http or sse.`);
  }
  if (url && (!command || (type && type !== "stdio"))) return remoteSource(entry, url, variables);
  if (command) return localSource(entry, command, variables);
  throw new InputError('Its entry needs a "command" or a "url".');
}
