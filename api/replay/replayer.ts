import type { Command } from "commander";
import { slowOn } from "../../client/conditions/built-in.js";
import { pathsTo } from "../../client/paths/open.js";
import type { Target } from "../../client/targets/target.js";
import { type Condition, isBuiltIn, serverOf } from "../../rig/core/condition.js";
import { restoreRecord } from "../../rig/records/conceal.js";
import type { RunRecord } from "../../rig/records/record.js";
import { findNoise, type Noise } from "../../rig/replay/noise.js";
import { type Replayed, replayRun } from "../../rig/replay/replay.js";
import type { ReplayAccess } from "../../rig/replay/send.js";
import { soughtIn } from "../../rig/secrets/classify.js";
import { concealer, concealIn } from "../../rig/secrets/conceal.js";
import { concealApart } from "../../rig/secrets/stored.js";
import { InputError } from "../../rig/util/errors.js";
import { sameJson } from "../../rig/util/json.js";
import { nonEmpty } from "../../scripts/flags/values.js";
import { abortOnInterrupt } from "../../scripts/terminal/interrupt.js";
import { warn } from "../../scripts/terminal/output.js";
import { SUITES } from "../../suites/index.js";
import { resetting } from "../experiment/preflight.js";
import { givenValues, warnOfChanged } from "../setup/secrets.js";
import { type ChosenSuite, chooseSuite } from "../setup/suites.js";
import { addTargetFlags, type TargetFlags, throwIfAnyInvalid } from "../setup/targets.js";

export interface ReplayFlags extends TargetFlags {
  suite?: string;
  allowCalls?: boolean;
  reset?: string;
  skipDefinitions?: boolean;
}

export function addReplayFlags(command: Command): Command {
  return addTargetFlags(command)
    .option("--suite <file>", "the suite of the runs, if it is your own", nonEmpty)
    .option("--allow-calls", "let recorded calls be made again on your own servers")
    .option("--reset <command>", "a shell command to run before each replay", nonEmpty);
}

export const isReachable = (condition: Condition, targets: Target[]): boolean =>
  isBuiltIn(condition) || targets.some(({ name }) => name === serverOf(condition));

/** A record is data, so no command in one is ever started: a user's servers come from the flags alone. */
export function replayer(
  flags: ReplayFlags,
  targets: Target[],
): (record: RunRecord, target: Condition) => Promise<Replayed> {
  throwIfAnyInvalid(targets);
  if (targets.length > 0 && !flags.allowCalls) {
    throw new InputError(
      "A replay really makes each recorded call, up to three times, with any effects that it has. If your servers can take that, pass --allow-calls.",
    );
  }
  const signal = abortOnInterrupt();
  const suites = new Map<string, Promise<ChosenSuite>>();
  const told = new Set<string>();

  function suiteOf(
    { suite: name }: RunRecord,
    needed: boolean,
  ): Promise<ChosenSuite> | ChosenSuite {
    if (!needed)
      return {
        suite: {
          name,
          system: "",
          createTools: () => [],
          tasks: () => [],
          grade: () => ({ correct: false, answer: "" }),
        },
      };
    const wrong = new InputError(`These runs are of the suite ${name}. Give its file as --suite.`);
    if (!flags.suite && !SUITES.some((suite) => suite.name === name)) throw wrong;
    if (!suites.has(name))
      suites.set(
        name,
        chooseSuite(flags.suite ?? name).then((chosen) =>
          chosen.suite.name === name ? chosen : Promise.reject(wrong),
        ),
      );
    return suites.get(name) as Promise<ChosenSuite>;
  }

  /** The run's own path, unless that is the very thing under test, or is not to be had. */
  function ownCondition(
    { resolvedCondition: own }: RunRecord,
    target: Condition,
  ): Condition | undefined {
    if (own.name === target.name && sameJson(own.faults, target.faults)) return undefined;
    if (isReachable(own, targets)) return own;
    if (!told.has(own.name))
      warn(
        `${own.name} is not among the servers given, so unstable values are looked for on ${target.name}, and a slow clock may be missed.`,
      );
    told.add(own.name);
    return undefined;
  }

  let last: { key: string; noise: Noise } | undefined;
  return async (stored, asked) => {
    const own = ownCondition(stored, asked);
    const chosen = await suiteOf(stored, [asked, own ?? asked].some(isBuiltIn));
    const target = { ...slowOn(chosen.suite, asked), arm: stored.arm };
    const given = givenValues(targets, chosen.suite, flags, serverOf(target));
    const { record, unverified, ...restored } = restoreRecord(stored, given);
    warnOfChanged(restored.changed);
    const secrets = [...soughtIn(given), ...restored.secrets];
    const conceal = concealer(secrets);
    const open = await resetting(
      pathsTo(chosen, record.seed, { targets, revision: flags.revision, conceal, signal }),
      flags,
      conceal,
      signal,
    );
    const access: ReplayAccess = { open, signal };
    const key = `${record.id} ${(own ?? target).name}`;
    if (last?.key !== key) {
      const forOwn = restoreRecord(
        stored,
        givenValues(targets, chosen.suite, flags, serverOf(own ?? target)),
      );
      last = { key, noise: await findNoise(forOwn.record, own, target, access) };
    }
    const replayed = await replayRun(record, target, last.noise, access, flags.skipDefinitions);
    return {
      ...concealIn(replayed, concealApart(secrets)),
      ...(unverified.length > 0 && { unverified }),
    };
  };
}
