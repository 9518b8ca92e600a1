import { createHash } from "node:crypto";
import { type Condition, type OpenPath, occasionOf } from "../core/condition.js";
import { type LoopOptions, runLoop } from "../core/loop.js";
import type { Model } from "../core/model.js";
import { type PathLog, textOf, withPath } from "../core/path.js";
import { type Grade, type Suite, systemOf, type Task, withInstructions } from "../core/suite.js";
import type { Transcript } from "../core/transcript.js";
import { withFailedChecks } from "../grading/failed-checks.js";
import type { Prices } from "../models/prices.js";
import type { Provider } from "../models/providers.js";
import { RECORD_FORMAT, type RunRecord, recordSchema } from "../records/record.js";
import { concealer, type Secret } from "../secrets/conceal.js";
import { messageOf, RigFailure } from "../util/errors.js";
import { versions } from "../util/package.js";
import { forkOf } from "./fork.js";
import type { PlannedRun } from "./plan.js";
import { account } from "./usage.js";
import { suiteVersionsOf } from "./versions.js";

/** A model, and what a record says about it. */
export interface ModelSetup {
  model: Model;
  name: string;
  /** Whose API it is reached by. Absent for a program. */
  provider?: Provider;
  effort: string | null;
  endpoint: string | null;
  maxTokens: number | null;
  turnCap: number;
  prices: Prices;
}

export interface RunContext {
  suite: Suite;
  seed: number;
  open: OpenPath;
  signal: AbortSignal;
  /** Kept out of the record's hashes. */
  secrets?: Secret[];
  /** Puts the secrets back into a run that is to be forked down this condition. */
  restore?(source: RunRecord, condition: Condition): RunRecord;
  onTurn?: LoopOptions["onTurn"];
  /** Says where a run belongs. */
  stamp(
    planned: PlannedRun,
  ): Pick<RunRecord, "id" | "batch" | "batchConditions" | "plan" | "planIndex">;
}

const gradeSchema = recordSchema.pick({
  correct: true,
  answer: true,
  expected: true,
  checks: true,
  failedChecks: true,
  metrics: true,
  bars: true,
  tables: true,
});

/** Of the concealed text, or the hash would let a weak secret be guessed. */
export const hashOf = (text: string, secrets: Secret[]): string =>
  createHash("sha256").update(concealer(secrets)(text)).digest("hex");

/** A grader that fails must not lose a run that has been paid for. */
async function judge(
  suite: Suite,
  task: Task,
  transcript: Transcript,
  { state, questions, stageError }: PathLog,
): Promise<{ grade: Grade; failure?: RigFailure }> {
  const failed = (why: string): { grade: Grade; failure: RigFailure } => ({
    grade: { correct: false, answer: "" },
    failure: new RigFailure(why),
  });
  if (stageError !== undefined)
    return failed(
      `The stage of ${suite.name} failed to close, so there is no state to grade: ${stageError}`,
    );
  try {
    const grade = gradeSchema.parse(await suite.grade(task, { ...transcript, state, questions }));
    grade.correct &&= transcript.stop !== "tool_failure";
    if (grade.failedChecks?.length) return { grade };
    const expected = grade.expected ?? "another answer";
    const unexplained = { check: "answer", expected, found: grade.answer };
    return { grade: withFailedChecks(grade, transcript, [unexplained]) };
  } catch (error) {
    return failed(`The grader of ${suite.name} failed: ${messageOf(error)}`);
  }
}

/** Opens a path, runs the loop, grades it and closes the path. */
export async function performRun(
  planned: PlannedRun,
  { suite, seed, open, signal, secrets = [], restore, onTurn, stamp }: RunContext,
): Promise<{ record: RunRecord; error?: RigFailure }> {
  const { task, condition, subject, repeat, source } = planned;
  const startedAt = new Date().toISOString();
  const { arm } = condition;
  const suiteSystem = systemOf(suite, arm);
  const { prompt } = task;
  const { endpoint, maxTokens, turnCap } = subject;
  const model = source
    ? forkOf(restore?.(source, condition) ?? source, subject.model)
    : subject.model;
  const endOnProtocolError = condition.protocolErrors === "end";
  let repairFailure: RigFailure | undefined;
  const repair = (reply: string): string | undefined => {
    try {
      return suite.repair?.(task, reply);
    } catch (error) {
      repairFailure = new RigFailure(
        `The repair function of ${suite.name} failed: ${messageOf(error)}`,
      );
      return undefined;
    }
  };
  const { value, log } = await withPath(
    await open(condition, occasionOf(task.id, repeat)),
    async (path) => {
      const tools = await path.list();
      const system = withInstructions(suiteSystem, condition.instructions ? path.instructions : "");
      return {
        system,
        tools,
        ...(await runLoop({
          model,
          path,
          system,
          tools,
          prompt,
          turnCap,
          signal,
          onTurn,
          repair,
          endOnProtocolError,
        })),
      };
    },
    { keepOnStageError: true },
  );
  const { system, tools, error: modelError, ...transcript } = value;
  const { grade, failure = repairFailure } = await judge(suite, task, transcript, log);
  const error = failure ?? modelError;
  const { frames, stageError, ...pathLog } = log;
  const calls = transcript.turns.flatMap((turn) => turn.calls);
  const ended =
    transcript.stop === "tool_failure"
      ? calls.find(({ channel }) => channel === "protocol")
      : undefined;
  const record: RunRecord = {
    format: RECORD_FORMAT,
    ...stamp(planned),
    startedAt,
    suite: suite.name,
    task: task.id,
    subset: task.subset,
    condition: condition.name,
    arm,
    model: subject.name,
    effort: subject.effort,
    repeat,
    seed,
    stop: failure ? "grader_error" : transcript.stop,
    error: error?.message ?? (ended && textOf(ended.content)),
    ...grade,
    repairs: suite.repair && transcript.turns.filter((turn) => turn.repair).length,
    turns: transcript.turns.length,
    toolCalls: calls.length,
    toolErrors: calls.filter((call) => call.isError).length,
    ...account(transcript.turns, subject.prices, source?.id),
    ...pathLog,
    resolvedCondition: condition,
    hashes: {
      system: hashOf(system, secrets),
      tools: hashOf(JSON.stringify(tools), secrets),
      ...(system !== suiteSystem && { suiteSystem: hashOf(suiteSystem, secrets) }),
      ...(log.instructions && { instructions: hashOf(log.instructions, secrets) }),
    },
    settings: { endpoint, maxTokens, turnCap },
    versions: versions(),
    ...suiteVersionsOf(suite, { seed, arm }),
    system,
    tools,
    prompt,
    trace: transcript.turns,
  };
  return { record, error };
}
