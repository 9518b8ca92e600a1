import { createHash } from "node:crypto";
import type { AgentRun } from "../core/agent.js";
import { type PathLog, textOf } from "../core/path.js";
import { type Setup, type Suite, scenarioOf, systemOf } from "../core/suite.js";
import { protocolErrorIn } from "../core/transcript.js";
import { RECORD_FORMAT, type RunRecord, type StoredGrade } from "../records/record.js";
import { concealer, type Secret } from "../secrets/conceal.js";
import { versions } from "../util/package.js";
import { excerpt } from "../util/text.js";
import type { PlannedRun } from "./plan.js";
import { taskCallError } from "./task-calls.js";
import { account } from "./usage.js";

/** Says where a run belongs. */
export type Stamp = Pick<RunRecord, "id" | "batch" | "batchConditions" | "plan" | "planIndex">;

interface GradedRun extends AgentRun {
  stamp: Stamp;
  startedAt: string;
  log: PathLog;
  grade: StoredGrade;
}

/** Of the concealed text, or the hash would let a weak secret be guessed. */
export const hashOf = (text: string, secrets: Secret[]): string =>
  createHash("sha256").update(concealer(secrets)(text)).digest("hex");

/** A suite's versions, and which of them its arms are meant to differ in. */
function suiteVersionsOf(
  suite: Suite,
  setup: Setup,
): Pick<RunRecord, "suiteVersions" | "versionsByArm"> {
  const suiteVersions = suite.versions?.(setup);
  if (!suiteVersions || !suite.arms) return { suiteVersions };
  const ofArms = suite.arms.map(({ name }) => suite.versions?.({ ...setup, arm: name }) ?? {});
  const versionsByArm = Object.keys(suiteVersions).filter((name) =>
    ofArms.some((each) => each[name] !== suiteVersions[name]),
  );
  return { suiteVersions, versionsByArm };
}

export function recordOf(
  { task, condition, model, repeat, parent }: PlannedRun,
  run: GradedRun,
  { suite, seed, secrets = [] }: { suite: Suite; seed: number; secrets?: Secret[] },
): RunRecord {
  const { stamp, startedAt, system, tools, turns, stop, error, failure, log, grade, agent } = run;
  const { arm } = condition;
  const { maxTokens, turnCap } = model;
  const endpoint = run.endpoint ?? model.endpoint;
  const { frames, stageError, ...pathLog } = log;
  const suiteSystem = systemOf(suite, arm);
  const calls = turns.flatMap((turn) => turn.calls);
  const side = agent?.requests.flatMap(({ bill }) => bill ?? []);
  const ended = stop === "tool_failure" ? calls.map(protocolErrorIn).find(Boolean) : undefined;
  const { setup, followUps } = scenarioOf(suite, task);
  const ofTaskCall = taskCallError(run);
  return {
    format: RECORD_FORMAT,
    ...stamp,
    startedAt,
    suite: suite.name,
    task: task.id,
    subset: task.subset,
    condition: condition.name,
    arm,
    model: model.name,
    effort: model.effort,
    repeat,
    seed,
    stop: failure ? "grader_error" : stop,
    error:
      (failure ?? error)?.message ??
      run.agentError ??
      (ofTaskCall && excerpt(concealer(secrets)(ofTaskCall), 500)) ??
      (ended && textOf(ended.content)),
    ...grade,
    repairs: agent ? undefined : suite.repair && turns.filter((turn) => turn.repair).length,
    turns: turns.length,
    toolCalls: calls.length,
    toolErrors: calls.filter((call) => call.isError).length,
    ...account(turns, model.prices, parent?.id, side),
    ...pathLog,
    resolvedCondition: condition,
    hashes: {
      system: hashOf(system, secrets),
      tools: hashOf(JSON.stringify(tools), secrets),
      ...(system !== suiteSystem && { suiteSystem: hashOf(suiteSystem, secrets) }),
      ...(log.instructions && { instructions: hashOf(log.instructions, secrets) }),
      ...((setup || followUps) && {
        scenario: hashOf(JSON.stringify([setup, followUps]), secrets),
      }),
      ...(agent && { settings: hashOf(JSON.stringify(agent.settings), secrets) }),
    },
    settings: { endpoint, maxTokens: condition.path.kind === "agent" ? null : maxTokens, turnCap },
    versions: versions(),
    ...suiteVersionsOf(suite, { seed, arm }),
    system,
    tools,
    prompt: task.prompt,
    followUps,
    setupCalls: run.setupCalls,
    trace: turns,
    afterCalls: run.afterCalls,
    agent,
  };
}
