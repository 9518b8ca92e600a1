import { statSync } from "node:fs";
import { isDistinctive } from "../../rig/models/key.js";
import { compact } from "../../rig/util/collections.js";
import { InputError } from "../../rig/util/errors.js";
import { plural } from "../../rig/util/text.js";
import { withCredentials } from "../auth/renewing.js";
import { commandSource } from "./command-line.js";
import { picked } from "./picked.js";
import type { Server } from "./server.js";
import { type Source, type Target, withHeaderCommand } from "./target.js";
import { parseHeader, urlSource } from "./url.js";
import { valuesOf, withoutSecrets } from "./values.js";

/** What is said of all the servers at once. Each is as its flag takes it. */
type SharedOptions = Partial<
  Record<"header" | "env" | "cwd" | "names" | "secret" | "root", string[]>
> & { headerCommand?: string };

/** Reads `NAME=value`, or a bare `NAME`. */
export function splitEnv(text: string): [name: string, value?: string] {
  const [, name, value] = /^([\w.-]+)(?:=(.*))?$/s.exec(text) ?? [];
  if (!name) throw new InputError("--env takes NAME=value, or a NAME to pass on from the shell.");
  return [name, value];
}

/** A bare `NAME` takes the shell's value. */
function parseEnv(given: string[]): Map<string, string> {
  const env = new Map<string, string>();
  for (const text of given) {
    const [name, value = process.env[name]] = splitEnv(text);
    if (value === undefined)
      throw new InputError(`${name} is not set. Export it, or pass --env ${name}=VALUE.`);
    if (env.has(name) && env.get(name) !== value) {
      throw new InputError(
        `--env gives ${name} twice, and is for every server. For one alone, write --server "${name}=VALUE command".`,
      );
    }
    env.set(name, value);
  }
  return env;
}

/** A server's own `NAME=value` wins over --env, which wins over a config file. */
function withLocalFlags(source: Source, env: Map<string, string>, cwd: string | undefined): Source {
  const { spec, endpoint, name } = source;
  if (!spec || !("command" in spec) || typeof endpoint === "string" || "url" in endpoint)
    return source;
  const flagged = Object.fromEntries(env);
  const merged =
    name === undefined ? { ...flagged, ...endpoint.env } : { ...endpoint.env, ...flagged };
  const folder = cwd ?? endpoint.cwd;
  const missing =
    folder !== undefined && !statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  return {
    ...source,
    spec: { ...spec, ...(cwd && { cwd }), env: Object.keys(merged) },
    endpoint: missing
      ? `Its working folder, ${folder}, doesn't exist. Check its cwd.`
      : { ...endpoint, env: merged, cwd: folder },
  };
}

function withRoots(source: Source, roots: string[] | undefined): Source {
  const { endpoint } = source;
  if (!roots || typeof endpoint === "string") return source;
  return { ...source, endpoint: { ...endpoint, roots } };
}

/** A flag that would reach no server is refused, as the user means it to do something. */
function refuseUnused(servers: Server[], { header, headerCommand, root }: SharedOptions): void {
  const hasUrl = servers.some((server) => "url" in server);
  if (header?.length && !hasUrl)
    throw new InputError(
      '--header goes only to a --url. In a config file, give the entry "headers".',
    );
  if (headerCommand && !hasUrl)
    throw new InputError(
      '--header-command goes only to a --url. In a config file, give the entry "headersHelper".',
    );
  if (root && servers.every((server) => "agent" in server))
    throw new InputError(
      "--root is for a server, and an agent gives its own servers their roots. Leave it out.",
    );
}

function withoutKey(source: Source, key: string | undefined): Source {
  const { endpoint } = source;
  if (!isDistinctive(key) || typeof endpoint === "string") return source;
  if (!JSON.stringify(endpoint).includes(key)) return source;
  return {
    ...source,
    endpoint:
      "It would be given the model's key, or one of the model's headers. Give the server a key of its own.",
    given: [...source.given, ["MODEL_API_KEY", key]],
  };
}

/** A source, and what the caller said of that server alone. */
type Given = Source & { label?: string; cwd?: string };

function counted(sources: Source[]): string {
  const agents = sources.filter(({ spec }) => spec?.kind === "agent").length;
  const servers = sources.length - agents;
  return compact([
    servers > 0 && plural(servers, "server"),
    agents > 0 && plural(agents, "agent"),
  ]).join(" and ");
}

function namesFor(sources: Given[], given: string[] | undefined): string[] {
  if (given && (given.length !== sources.length || new Set(given).size < given.length)) {
    throw new InputError(
      `--names gives ${given.join(", ")} for ${counted(sources)}. Give each a name of its own, in order.`,
    );
  }
  if (given) return given;
  const labels = sources.flatMap(({ label }) => label ?? []);
  const taken = new Set(labels);
  if (taken.size < labels.length)
    throw new InputError(
      `The servers are named ${labels.join(", ")}. Give each a name of its own.`,
    );
  return sources.map(({ label, spec, name = spec?.kind === "agent" ? "agent" : "server" }) => {
    if (label) return label;
    let free = name;
    for (let number = 2; taken.has(free); number += 1) free = `${name}-${number}`;
    taken.add(free);
    return free;
  });
}

/** The first is the baseline. No server may be given any of `modelKeys`. */
export async function resolveTargets(
  servers: Server[],
  options: SharedOptions,
  modelKeys: (string | undefined)[],
): Promise<Target[]> {
  const { header = [], cwd = [], secret = [] } = options;
  const env = parseEnv(options.env ?? []);
  const headers = header.map(parseHeader);
  refuseUnused(servers, options);
  const sources: Given[] = [];
  for (const server of servers) {
    if ("command" in server) {
      sources.push({ ...commandSource(server), label: server.name, cwd: server.cwd });
    } else if ("agent" in server) {
      const source = commandSource({ ...server, command: server.agent }, "agent");
      sources.push({ ...source, label: server.name, cwd: server.cwd });
    } else if ("url" in server) {
      const sent = [...headers, ...Object.entries(server.headers ?? {})];
      const { headerCommand = options.headerCommand } = server;
      const source = withHeaderCommand(urlSource(server.url, sent), headerCommand);
      sources.push({ ...source, label: server.name });
    } else {
      const { readConfig } = await import("./config.js");
      const variables = new Map([...Object.entries(process.env), ...env]);
      sources.push(...picked(await readConfig(server.config, variables), server));
    }
  }
  if (cwd.length > 1 && cwd.length !== sources.length) {
    throw new InputError(
      `--cwd is given ${cwd.length} times for ${counted(sources)}. Give it once, or once for each.`,
    );
  }
  const names = namesFor(sources, options.names);
  const targets = sources.map((given, index) => {
    const local = withLocalFlags(given, env, given.cwd ?? cwd[index] ?? cwd[0]);
    const rooted = withRoots(local, options.root);
    const source = withCredentials(modelKeys.reduce(withoutKey, rooted), modelKeys);
    const values = valuesOf(source, secret);
    const rawSpec = source.spec ?? { kind: "command", command: "", args: [], env: [] };
    const { endpoint, warnings } = source;
    return { name: names[index] as string, endpoint, rawSpec, values, warnings };
  });
  // One server's arguments may hold a secret that only another's flags show to be one.
  const all = targets.flatMap(({ values }) => values);
  return targets.map((target) => ({
    ...target,
    spec: withoutSecrets(target.rawSpec, [...target.values, ...all], secret),
  }));
}
