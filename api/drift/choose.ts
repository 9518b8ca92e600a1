// The sides, the steps and the model, as the options and the records give them. Nothing is started.
import { createHash } from "node:crypto";
import { CONDITION_NAMES } from "../../client/conditions/built-in.js";
import type { Target } from "../../client/targets/target.js";
import { type Condition, isAgent } from "../../rig/core/condition.js";
import { pickSteps, type Step } from "../../rig/drift/steps.js";
import { SCRIPTED } from "../../rig/models/scripted.js";
import { isExcluded, type RunRecord } from "../../rig/records/record.js";
import { distinct, groupBy } from "../../rig/util/collections.js";
import { InputError } from "../../rig/util/errors.js";
import { isReachable } from "../replay/replayer.js";
import { withClients } from "../setup/agents.js";
import { chooseConditions } from "../setup/conditions.js";
import { loadRecords, noRecords, ofCondition } from "../setup/stored.js";
import { chooseTargets } from "../setup/targets.js";
import { DRIFT_DEFAULTS, type DriftSettings } from "./options.js";

export interface Chosen {
  /** A hash of all that decides what is asked. */
  id: string;
  baseline: string;
  /** Only for agents: the one that made the baseline's runs. */
  baselineAgent?: Condition;
  conditions: Condition[];
  targets: Target[];
  steps: Step[];
  samples: number;
  seed: number;
  /** For agents, these are absent unless the user gave them. */
  model: Pick<DriftSettings, "model" | "effort" | "maxTokens">;
  /** Where the model was served in the runs, unless the user named a model or an address. */
  recordedAt?: string;
}

const SIDE_OPTIONS = [
  ...["condition", "conditions", "fault", "recovery", "via", "pad", "client", "sampleAll"],
  ...["servers", "server", "url", "config", "agent"],
] as const;

export const namesSides = (settings: DriftSettings): boolean =>
  SIDE_OPTIONS.some((option) => settings[option as keyof DriftSettings] !== undefined);

function modelOf(settings: DriftSettings, records: RunRecord[]): Chosen["model"] {
  const recorded = distinct(records.map(({ model }) => model));
  if (!settings.model && recorded.length > 1)
    throw new InputError(`These runs are of ${recorded.join(", ")}. Name one as --model.`);
  const model = settings.model ?? recorded[0];
  if (model === SCRIPTED) throw noScripted();
  const like = records.find((record) => record.model === model);
  return {
    model,
    effort: settings.effort ?? like?.effort ?? undefined,
    maxTokens: settings.maxTokens ?? like?.settings.maxTokens ?? undefined,
  };
}

export const noScripted = (): InputError =>
  new InputError(
    `${SCRIPTED} is a program that reads no definition, so it can't drift. Name a real model with --model: \`wirerig model\` serves a free one.`,
  );

/** The first side that has runs, or else the recorded experiment's own baseline. */
function defaultBaseline(records: RunRecord[], conditions: Condition[]): string {
  const recorded = distinct(records.map(({ condition }) => condition));
  const named = conditions.length > 1 ? conditions.map(({ name }) => name) : [];
  const likely = [...named, ...(records[0]?.batchConditions ?? []), ...recorded];
  return likely.find((name) => recorded.includes(name)) as string;
}

/** The other conditions of the baseline's suites. A record is data, so only built-in paths are taken from one. */
function recordedBeside(baseline: string, all: RunRecord[]): Condition[] {
  const suites = new Set(ofCondition(all, baseline).map(({ suite }) => suite));
  const conditions = all
    .filter(({ suite, condition }) => suites.has(suite) && condition !== baseline)
    .map(({ resolvedCondition: { arm, ...condition } }) => condition)
    .filter((condition) => isReachable(condition, []));
  if (conditions.length > 0) return groupBy(conditions, ({ name }) => name).map(([first]) => first);
  throw new InputError(
    `Name the side to hold against ${baseline}, with --condition or a server of your own, or give each --agent.`,
  );
}

function agentOf(baseline: string, conditions: Condition[], { effort }: DriftSettings): Condition {
  if (effort)
    throw new InputError(
      "An agent chooses its own effort, as its requests are not changed. Leave --effort out.",
    );
  const agent = conditions.find(({ name }) => name === baseline);
  if (agent) return agent;
  throw new InputError(
    `Each agent's own requests are compared, so give the one that made the runs of ${baseline} too, as in --agent OLD --agent NEW --names ${baseline},new.`,
  );
}

export async function choose(settings: DriftSettings): Promise<Chosen> {
  const { from, sampleAll = false } = settings;
  const { seed = DRIFT_DEFAULTS.seed, samples = DRIFT_DEFAULTS.samples } = settings;
  const targets = await chooseTargets(settings);
  const all = await loadRecords(from, settings, () => true);
  if (all.length === 0) throw noRecords(from);
  const isBare = !settings.condition && !settings.conditions && targets.length === 0;
  // With --fault, --via or --sample-all alone, the path that they apply to is the baseline's.
  const own = CONDITION_NAMES.filter((name) => name === settings.baseline);
  const condition = isBare && own.length > 0 ? own : settings.condition;
  const named = namesSides(settings)
    ? withClients(await chooseConditions({ ...settings, condition }, targets), settings)
    : undefined;
  const baseline = settings.baseline ?? defaultBaseline(all, named ?? []);
  const records = ofCondition(all, baseline).filter((record) => !isExcluded(record));
  const asked = named ?? recordedBeside(baseline, all);
  const steps = pickSteps(records, settings.steps ?? DRIFT_DEFAULTS.steps, seed);
  if (steps.length === 0)
    throw new InputError(
      `No usable step: no run of ${baseline} got a reply from the model and ran to an end. Record some with \`wirerig experiment\`.`,
    );
  const ofAgents = records.some(({ agent }) => agent);
  if (asked.some((each) => isAgent(each) !== ofAgents))
    throw new InputError(
      `The runs of ${baseline} were made by ${ofAgents ? "an agent, so only --agent or --client" : "wirerig's own loop, so no agent"} can be held against them.`,
    );
  const others = asked.filter(({ name }) => name !== baseline);
  const itself = asked.filter(({ name }) => name === baseline);
  const withItself = others.length === 0 || (sampleAll && condition !== undefined);
  const conditions = withItself ? [...others, ...itself] : others;
  const baselineAgent = ofAgents ? agentOf(baseline, asked, settings) : undefined;
  const model = ofAgents
    ? { model: settings.model, maxTokens: settings.maxTokens }
    : modelOf(settings, records);
  const places = steps.map(({ record, turn }) => [record.id, turn]);
  const id = createHash("sha256")
    .update(JSON.stringify([places, baselineAgent, conditions, model, samples, seed, sampleAll]))
    .digest("hex")
    .slice(0, 16);
  const isNamed = settings.model || settings.baseUrl;
  const recordedAt = (!isNamed && records[0]?.settings.endpoint) || undefined;
  return {
    ...{ id, baseline, baselineAgent, conditions, targets },
    ...{ steps, samples, seed, model, recordedAt },
  };
}
