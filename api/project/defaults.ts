// What the other commands take from a project's file.
import { CONDITION_NAMES } from "../../client/conditions/built-in.js";
import type { Server } from "../../client/targets/server.js";
import { listOf } from "../../rig/util/json.js";
import { commaList } from "../options/values.js";
import { BUILT_IN_PATHS } from "../probe/options.js";
import { isSuiteFile } from "../setup/suites.js";
import type { Project } from "./load.js";
import { ProjectOptions } from "./options.js";

type Values = Record<string, unknown>;

/** Flags that name other servers, or only built-in ones, leave out the file's and all that goes with them. */
function wantsServers(command: string, typed: Values, { values }: Project): boolean {
  if (typed.servers || (command === "report" && !typed.replay)) return false;
  if (typeof typed.suite === "string" && !isSuiteFile(typed.suite)) return false;
  const own = [...(values.servers ?? []), ...(values.agents ?? [])];
  const builtIn = [...CONDITION_NAMES, ...BUILT_IN_PATHS.map(({ name }) => name)].filter((name) =>
    own.every((each) => !("name" in each) || each.name !== name),
  );
  const conditions = typed.condition ? commaList.parse(typed.condition) : [];
  return (
    own.length > 0 && !(conditions.length > 0 && conditions.every((each) => builtIn.includes(each)))
  );
}

const nameIn = (flag: unknown): string =>
  String(flag)
    .replace(/[:=].*/s, "")
    .trim();

const without = (values: Record<string, string> | undefined, flags: unknown): typeof values =>
  values &&
  Object.fromEntries(
    Object.entries(values).filter(
      ([name]) => !listOf(flags).some((flag) => nameIn(flag).toLowerCase() === name.toLowerCase()),
    ),
  );

/** The library lets a server's own settings win over those for all. Here the flags must. */
function underFlags(server: Server, { cwd, env, header, headerCommand }: Values): Server {
  if ("config" in server) return cwd ? { ...server, cwd: undefined } : server;
  if (!("url" in server))
    return { ...server, env: without(server.env, env), cwd: cwd ? undefined : server.cwd };
  return {
    ...server,
    headers: without(server.headers, header),
    headerCommand: headerCommand ? undefined : server.headerCommand,
  };
}

function withServers(command: string, typed: Values, project: Project): Values {
  const { targets, budget, ignore, suite, reset } = project.values;
  const options = new ProjectOptions(project);
  const all = options.servers();
  const plain = all.filter((each) => !("agent" in each));
  // Only a probe and an experiment can have both side by side.
  const takesBoth = command === "probe" || command === "experiment";
  const servers = takesBoth || (plain.length === 0 && command !== "report") ? all : plain;
  if (servers.length === 0) return {};
  const parts = typed.only ? commaList.parse(typed.only) : ["definitions", "calls"];
  const makesCalls =
    command === "probe" && !typed.call && !typed.calls && parts.join() !== "definitions";
  const calls = makesCalls ? options.calls() : {};
  const { client, env = [], ...beside } = options.besideServers();
  const typedEnv = listOf(typed.env);
  const kept = listOf(env).filter((each) => !typedEnv.map(nameIn).includes(nameIn(each)));
  const common = {
    ...beside,
    servers: servers.map((each) => underFlags(each, typed)),
    client: takesBoth ? client : undefined,
    env: kept.length > 0 ? [...kept, ...typedEnv] : undefined,
    // A flag adds a secret's name, and never lets another be stored.
    secret: beside.secret && [...listOf(beside.secret), ...listOf(typed.secret)],
  };
  if (command === "probe") {
    const tokenBudget = parts.includes("definitions") ? budget?.tokens : undefined;
    return { ...common, ...calls, target: targets, tokenBudget, ignore };
  }
  const ownSuite = suite && isSuiteFile(suite) ? options.path(suite, ["suite"]) : suite;
  return {
    ...common,
    suite: command === "experiment" ? ownSuite : undefined,
    reset: options.shellLine(reset),
    ignore: command === "replay" && plain.length === 0 ? ignore : undefined,
  };
}

/** Lists that a flag adds to, and doesn't replace. */
const MERGED = ["env", "secret"];

/** The options that the file gives `command`, less those in `typed`. */
export function defaultsFor(command: string, typed: Values, project: Project): Values {
  const { budget, model, provider, baseUrl, suite, servers = [], agents = [] } = project.values;
  const options = new ProjectOptions(project);
  const spends = command === "experiment" || command === "drift";
  // Another model is not sent to this one's API.
  const sameModel = spends && (typed.model ?? model) === model;
  const onlySuite = command === "experiment" && servers.length + agents.length === 0 && suite;
  const all: Values = {
    ...(spends && { budget: budget?.usd }),
    ...(sameModel && { model, provider, baseUrl: options.filled(baseUrl, ["baseUrl"]) }),
    ...(onlySuite && {
      suite: isSuiteFile(onlySuite) ? options.path(onlySuite, ["suite"]) : onlySuite,
    }),
    ...(wantsServers(command, typed, project) && withServers(command, typed, project)),
  };
  return Object.fromEntries(
    Object.entries(all).filter(
      ([name, value]) =>
        value !== undefined && (typed[name] === undefined || MERGED.includes(name)),
    ),
  );
}
