// Replays the recorded runs down each side, to learn what each would send at each step. No model is asked.
import type { Condition } from "../../rig/core/condition.js";
import type { ToolDefinition } from "../../rig/core/path.js";
import { whyIncomparable } from "../../rig/drift/comparable.js";
import { sendable } from "../../rig/drift/reasoning.js";
import type { Question, Side } from "../../rig/drift/side.js";
import type { Step } from "../../rig/drift/steps.js";
import { DRIFT_FORMAT, type DriftPlan } from "../../rig/drift/store.js";
import { DRIFT_MARGIN } from "../../rig/drift/test.js";
import { hashOf } from "../../rig/experiment/record.js";
import type { RunRecord } from "../../rig/records/record.js";
import { newDriftBatch } from "../../rig/records/spend-log.js";
import { callsOf } from "../../rig/replay/send.js";
import { concealer, type Secret } from "../../rig/secrets/conceal.js";
import { compact, distinct, groupBy } from "../../rig/util/collections.js";
import { InputError, RigFailure } from "../../rig/util/errors.js";
import { plural, someOf } from "../../rig/util/text.js";
import { downFrom, playbacks } from "../replay/replayer.js";
import type { Chosen } from "./choose.js";
import type { DriftSettings } from "./options.js";
import { loopSides, type PlaybackOf, programSides } from "./sides.js";

export interface Prepared {
  plan: Omit<DriftPlan, "model" | "effort">;
  /** For each of the plan's steps, each side's. */
  questions: (Question | undefined)[][];
  secrets: Secret[];
}

function notesOn(sides: Side[], unverified: string[]): string[] {
  const uncompared = distinct(sides.flatMap((side) => side.uncompared ?? []));
  return compact([
    uncompared.length > 0 &&
      `All that ${someOf(uncompared)} gives changes by itself, so a change in it would be missed.`,
    unverified.length > 0 &&
      `The runs can't show what ${unverified.join(" and ")} held then, so it is taken to be unchanged.`,
  ]);
}

function plannedSides(
  sides: Side[],
  turn: number,
  secrets: Secret[],
  sampleAll = false,
): DriftPlan["steps"][number]["sides"] {
  const isUnstable = sides.some(({ unstable }) => unstable);
  const hash = (value: unknown): string => hashOf(JSON.stringify(value), secrets);
  return sides.map((side, index) => {
    const lacking = [sides[0], side].find((each) => !each?.questions[turn - 1]);
    if (lacking) return { missing: lacking.stopped ?? "the run could not be followed that far" };
    const { request, same } = side.questions[turn - 1] as Question;
    const tools = hash(request.tools.map(({ name }) => name));
    const hashes = {
      tools,
      definitions: side.unstableTools ? undefined : hash(request.tools),
      request: isUnstable ? undefined : hash(request),
    };
    return { same: (same && index > 0 && !sampleAll) || undefined, hashes };
  });
}

/** Throws if no side can be compared with the baseline at any step. */
export async function prepare(chosen: Chosen, settings: DriftSettings): Promise<Prepared> {
  const { id, baseline, conditions, steps, samples, seed } = chosen;
  const { margin = DRIFT_MARGIN, sampleAll } = settings;
  const playback = playbacks(settings, chosen.targets);
  const [secrets, unverified] = [new Map<string, Secret>(), new Set<string>()];
  const playbackOf: PlaybackOf = async (stored, condition) => {
    const played = await playback(stored, downFrom(stored, condition));
    for (const secret of played.secrets) secrets.set(secret[1], secret);
    for (const name of played.unverified) unverified.add(name);
    return played;
  };

  const called = steps.flatMap(({ record }) => callsOf(record).map(({ tool }) => tool));
  const reasons = new Map<number, string>();
  function compare(side: number, old: ToolDefinition[], tools: ToolDefinition[]): boolean {
    const before = { name: baseline, way: steps[0]?.record.resolvedCondition.way, tools: old };
    const reason = whyIncomparable(
      before,
      { ...(conditions[side - 1] as Condition), tools },
      called,
    );
    if (reason) reasons.set(side, reason);
    if (reasons.size === conditions.length)
      throw new InputError(concealer([...secrets.values()])([...reasons.values()].join("\n")));
    return !reasons.has(side);
  }

  const sidesOf = chosen.baselineAgent
    ? programSides(chosen, playbackOf, settings)
    : loopSides(chosen, playbackOf, compare);
  const runs = groupBy(steps, ({ record }) => record.id);
  const byRun = new Map<RunRecord, Side[]>();
  for (const [index, ofRun] of runs.entries()) {
    const [{ record }] = ofRun;
    settings.progress(`[${index + 1}/${runs.length}] Replaying ${baseline}, ${record.task}`);
    const sides = await sidesOf(record, Math.max(...ofRun.map(({ turn }) => turn))).catch(
      (error) => {
        if (!(error instanceof RigFailure)) throw error;
        throw new RigFailure(
          concealer([...secrets.values()])(`The model was not asked.\n${error.message}`),
        );
      },
    );
    const [before, ...after] = sides.map(({ questions }) => questions[0]);
    for (const [at, first] of after.entries())
      if (before && first) compare(at + 1, before.request.tools, first.request.tools);
    byRun.set(record, sides);
  }

  const found = [...secrets.values()];
  const conceal = concealer(found);
  const kept = <T>(sides: T[]): T[] => sides.filter((_, side) => !reasons.has(side));
  const sidesAt = ({ record }: Step): Side[] => kept(byRun.get(record) as Side[]);
  const planned = steps.map((step) => {
    const { id: run, task, prompt } = step.record;
    const sides = plannedSides(sidesAt(step), step.turn, found, sampleAll);
    return { run, task, turn: step.turn, prompt: conceal(prompt), sides };
  });
  const stops = planned.flatMap(({ sides }) => sides.slice(1).map(({ missing }) => missing));
  if (stops.every(Boolean))
    throw new InputError(
      `No usable step: at each of the ${plural(steps.length, "step")} picked, ${distinct(stops).join(", or ")}. Try more --steps, or see where the runs part with \`wirerig replay\`.`,
    );
  return {
    plan: {
      ...{ type: "plan", format: DRIFT_FORMAT, batch: newDriftBatch(), id },
      ...{ startedAt: new Date().toISOString(), samples, seed, margin },
      sides: kept([baseline, ...conditions.map(({ name }) => name)]),
      ...(chosen.baselineAgent && { agents: true }),
      skipped: [...reasons].map(([side, reason]) => ({
        condition: conditions[side - 1]?.name ?? "",
        reason: conceal(reason),
      })),
      notes: notesOn([...byRun.values()].flat(), [...unverified]).map(conceal),
      steps: planned,
    },
    questions: steps.map((step) =>
      sendable(sidesAt(step).map(({ questions }) => questions[step.turn - 1])),
    ),
    secrets: found,
  };
}
