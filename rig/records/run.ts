// What a report keeps of a record. It holds very many at once, so all that repeats is held once.

import { isToolUse, totalTokens } from "../core/model.js";
import type { Turn } from "../core/transcript.js";
import type { Conceal } from "../secrets/conceal.js";
import { byDigest } from "../secrets/stored.js";
import { sum } from "../util/collections.js";
import { canonicalJson } from "../util/json.js";
import { type FaultResponse, faultResponseOf } from "./fault-response.js";
import type { RunRecord } from "./record.js";

type Bulk =
  | "format"
  | "answer"
  | "system"
  | "tools"
  | "trace"
  | "startupMs"
  | "transportErrors"
  | "incidents"
  | "questions"
  | "state"
  | "instructions"
  | "secrets"
  | "failedChecks"
  | "client";

export type Run = Omit<RunRecord, Bulk> & {
  toolMs: number;
  callMs: number[];
  /** For each turn, a hash of its calls, or in the last turn of the answer if it made none. */
  steps: number[];
  /** Null if it gave no answer. */
  answerHash: number | null;
  promptCut: boolean;
  conduct?: FaultResponse;
};

const texts = new Map<string, string>();
const objects = new Map<string, unknown>();

function once<T>(value: T): T {
  if (value == null) return value;
  const [known, key] =
    typeof value === "string" ? [texts, value] : [objects, JSON.stringify(value)];
  if (!known.has(key)) (known as Map<string, unknown>).set(key, value);
  return known.get(key) as T;
}

/** FNV-1a, cut to the 30 bits that an array holds without boxing. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at += 1)
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 2;
}

/** The calls of a turn are made together, so their order is no difference. */
function stepOf({ content }: Turn, answer: string, real: Conceal): number {
  const calls = content.filter(isToolUse).map(({ name, input }) => canonicalJson([name, input]));
  return hashOf(real(calls.sort().join() || answer));
}

export function withoutTrace(record: RunRecord): Run {
  const { trace } = record;
  const real = byDigest(record.secrets);
  return {
    id: record.id,
    batch: once(record.batch),
    batchConditions: once(record.batchConditions),
    plan: once(record.plan),
    planIndex: record.planIndex,
    fork: record.fork,
    startedAt: record.startedAt,
    suite: once(record.suite),
    task: once(record.task),
    prompt: once(record.prompt),
    condition: once(record.condition),
    resolvedCondition: once(record.resolvedCondition),
    model: once(record.model),
    servedModel: once(record.servedModel),
    effort: once(record.effort),
    repeat: record.repeat,
    seed: record.seed,
    stop: once(record.stop),
    error: once(record.error),
    correct: record.correct,
    expected: once(record.expected),
    checks: once(record.checks),
    turns: record.turns,
    toolCalls: record.toolCalls,
    toolErrors: record.toolErrors,
    peakContext: record.peakContext,
    usage: record.usage,
    costUsd: record.costUsd,
    uncachedCostUsd: record.uncachedCostUsd,
    price: once(record.price),
    faults: once(record.faults),
    restarts: record.restarts,
    revision: once(record.revision),
    serverInfo: once(record.serverInfo),
    serverValues: once(record.serverValues),
    hashes: once(record.hashes),
    settings: once(record.settings),
    versions: once(record.versions),
    toolMs: sum(trace.map((turn) => turn.toolMs)),
    // `slice` gives back the spare room that `flatMap` leaves.
    callMs: trace.flatMap((turn) => turn.calls.map((call) => call.ms)).slice(),
    steps: trace.map((turn) => stepOf(turn, turn === trace.at(-1) ? record.answer : "", real)),
    answerHash: record.answer === "" ? null : hashOf(real(record.answer)),
    promptCut: trace.some((turn) => turn.promptCut),
    subset: once(record.subset),
    arm: once(record.arm),
    metrics: once(record.metrics),
    bars: once(record.bars),
    tables: once(record.tables),
    repairs: record.repairs,
    suiteVersions: once(record.suiteVersions),
    versionsByArm: once(record.versionsByArm),
    conduct: once(faultResponseOf(record)),
  };
}

/** Of the whole conversation, with the start that a fork shares. Null if the model gave no count. */
export function tokensOf({ usage, fork, peakContext }: Run): number | null {
  return peakContext === 0 ? null : totalTokens(usage) + (fork ? totalTokens(fork.sharedUsage) : 0);
}

export function totalUncachedUsd({ uncachedCostUsd, fork }: Run): number | null {
  const shared = fork ? fork.sharedUncachedCostUsd : 0;
  return uncachedCostUsd === null || shared === null ? null : uncachedCostUsd + shared;
}
