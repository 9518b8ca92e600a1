import { z } from "zod";
import type { Suite } from "../../rig/core/suite.js";
import type { ModelSetup } from "../../rig/experiment/plan.js";
import { endpointOf, findAccess, noAccess } from "../../rig/models/access.js";
import { connectModel } from "../../rig/models/connect.js";
import { chooseEffort } from "../../rig/models/effort.js";
import { loadPrices, priceOf } from "../../rig/models/prices.js";
import { dialectOf, PROVIDERS } from "../../rig/models/providers.js";
import { SCRIPTED, scriptedModel } from "../../rig/models/scripted.js";
import { distinct } from "../../rig/util/collections.js";
import { InputError, pickName } from "../../rig/util/errors.js";
import type { Settings } from "../options/parse.js";
import { listOf, text, wholeNumber } from "../options/values.js";

export const DEFAULT_MODEL = "claude-opus-5";
export const DEFAULT_MAX_TOKENS = 16_000;

export const endpointShape = {
  model: text.default(DEFAULT_MODEL),
  baseUrl: text.optional(),
  /** Each as "Name: value". */
  modelHeader: listOf(z.string()),
  /** A JSON price list to lay over the bundled one. */
  prices: z.string().optional(),
};

export const modelShape = {
  ...endpointShape,
  provider: z.enum(PROVIDERS).default("anthropic"),
  effort: text.optional(),
  maxTokens: wholeNumber(1).optional(),
  turnCap: wholeNumber(1).default(40),
};
type ModelSettings = Settings<typeof modelShape> & {
  /** Beside an agent, whose requests get no effort from wirerig. */
  noDefaultEffort?: boolean;
};

/** `unused`: it will be sent no request, so it needs no key. */
export async function chooseModel(
  settings: ModelSettings,
  suite: Pick<Suite, "name" | "solver">,
  unused = false,
): Promise<ModelSetup> {
  const { model: name, turnCap, provider, warn } = settings;
  const prices = await loadPrices(settings.prices);
  const { efforts } = await dialectOf(provider);
  if (name === SCRIPTED) {
    if (!suite.solver)
      throw new InputError(
        `${suite.name} has no solver, so ${SCRIPTED} can't run it. Choose a model: \`wirerig model\` serves a free one.`,
      );
    if (settings.effort) pickName("effort", settings.effort, efforts);
    if (settings.effort || settings.baseUrl || settings.maxTokens) {
      warn(`--effort, --base-url and --max-tokens do nothing for ${SCRIPTED}. Choose a --model.`);
    }
    if (settings.modelHeader)
      warn(`--model-header does nothing for ${SCRIPTED}. Choose a --model.`);
    const client = scriptedModel(suite.solver);
    return { client, name, effort: null, endpoint: null, maxTokens: null, turnCap, prices };
  }
  const access = (await findAccess(settings, warn)) ?? (unused ? {} : undefined);
  if (!access) throw noAccess(provider, suite.solver !== undefined);
  if (provider !== "anthropic" && name === DEFAULT_MODEL && !access.baseUrl)
    throw new InputError(`--provider ${provider} needs a --model.`);
  const effort = settings.noDefaultEffort
    ? null
    : chooseEffort(settings, efforts, priceOf(prices, name), access.baseUrl);
  const maxTokens = settings.maxTokens ?? DEFAULT_MAX_TOKENS;
  const request = { model: name, effort, maxTokens };
  const client = await connectModel(provider, { ...access, ...request, onNotice: warn });
  const endpoint = await endpointOf(provider, access);
  return { client, name, provider, effort, endpoint, maxTokens, turnCap, prices };
}

/** Each model at each effort. In a matrix, a model that takes no effort runs once, without. */
export async function chooseModels(
  settings: ModelSettings,
  suite: Suite,
  unused: boolean,
): Promise<ModelSetup[]> {
  const prices = await loadPrices(settings.prices);
  const [models = [], efforts = []] = [settings.model, settings.effort ?? ""].map((list) =>
    distinct(list.split(",").map((item) => item.trim())).filter(Boolean),
  );
  if (models.length === 0) throw new InputError("--model names no model.");
  const chosen: ModelSetup[] = [];
  for (const model of models) {
    const takesNone =
      models.length > 1 && (model === SCRIPTED || priceOf(prices, model)?.effort === false);
    if (takesNone && efforts.length > 0)
      settings.warn(`${model} takes no effort setting, so it runs without.`);
    const wanted = takesNone ? [] : efforts.slice(0, model === SCRIPTED ? 1 : undefined);
    for (const effort of wanted.length > 0 ? wanted : [undefined])
      chosen.push(await chooseModel({ ...settings, model, effort }, suite, unused));
  }
  return chosen;
}
