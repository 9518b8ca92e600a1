// What an experiment learns from its agents before any run: their APIs, models and tools.
import { type Condition, isAgent, type OpenPath } from "../../rig/core/condition.js";
import { type Opening, type ToolDefinition, withPath } from "../../rig/core/path.js";
import { noAccess } from "../../rig/models/access.js";
import { dialectOf, PROVIDERS, type Provider } from "../../rig/models/providers.js";
import { SCRIPTED } from "../../rig/models/scripted.js";
import type { Conceal } from "../../rig/secrets/conceal.js";
import type { Upstream } from "../../rig/tap/upstream.js";
import { InputError, RigFailure, Undecodable } from "../../rig/util/errors.js";
import { upstreamFor } from "../setup/upstream.js";
import type { ExperimentSettings } from "./options.js";

/** An agent's first request. All but its upstream is absent if that could not be decoded. */
export interface Met extends Partial<Opening> {
  provider: Provider;
  tools?: ToolDefinition[];
  upstream: Upstream;
}

async function meet(
  condition: Condition,
  open: OpenPath,
  settings: ExperimentSettings,
): Promise<Met> {
  settings.progress(`Starting ${condition.name}, to see its first request.`);
  const { value: first } = await withPath(await open(condition), async (path) => ({
    tools: await path.list(),
    ...(await path.opening?.()),
  })).catch((error: unknown): { value: Omit<Met, "provider" | "upstream"> } => {
    settings.signal.throwIfAborted();
    // It may need a real answer to that request, as for embeddings, before it asks for a reply.
    if (error instanceof Undecodable) return { value: {} };
    if (error instanceof RigFailure) error.message = `${condition.name}: ${error.message}`;
    throw error;
  });
  let { provider } = settings;
  for (const each of PROVIDERS) if ((await dialectOf(each)).name === first.dialect) provider = each;
  return { ...first, provider, upstream: await upstreamFor(provider, settings, settings.warn) };
}

/** Starts each agent once, for free, and stops it at its first request. Throws if one makes none. */
export async function meetAgents(
  conditions: Condition[],
  open: OpenPath,
  settings: ExperimentSettings,
  conceal: Conceal,
): Promise<Map<Condition, Met>> {
  const met = new Map<Condition, Met>();
  try {
    for (const each of conditions.filter(isAgent)) met.set(each, await meet(each, open, settings));
  } catch (error) {
    if (error instanceof RigFailure)
      throw new RigFailure(conceal(`No run was started.\n${error.message}`));
    throw error;
  }
  return met;
}

/** Where the user named no model or provider, they are the first agent's. `typed` names the options given. */
export function withAgentsModel(
  settings: ExperimentSettings,
  met: Map<Condition, Met>,
  typed: string[],
): ExperimentSettings {
  const [first] = met.values();
  if (!first) return settings;
  const named = typed.includes("model");
  const model = named ? settings.model : (first.model ?? settings.model);
  const models = model.split(",");
  const isLive = models.some((each) => each !== SCRIPTED);
  for (const [{ name, client }, agent] of met) {
    if (isLive && !settings.dryRun && !agent.upstream(agent.provider))
      throw noAccess(agent.provider, false);
    if (isLive && client && !named && agent.provider !== "anthropic")
      throw new InputError(
        `${name} speaks the API of --provider ${agent.provider}. Give it a --model.`,
      );
    if (isLive && agent.model && !models.includes(agent.model))
      settings.warn(
        `${name} asks for ${agent.model}, and its requests are passed on unchanged. Its runs are filed under ${model}. An agent can take its model from WIRERIG_MODEL.`,
      );
    if (agent.hasPrompt === false)
      settings.warn(
        `The first request of ${name} doesn't hold the task's prompt. Unless it rewords it, have it read WIRERIG_PROMPT, or add a {prompt} argument.`,
      );
  }
  if (settings.effort)
    throw new InputError(
      "An agent chooses its own effort, as its requests are not changed. Leave --effort out.",
    );
  return {
    ...settings,
    model,
    provider: typed.includes("provider") ? settings.provider : first.provider,
  };
}
