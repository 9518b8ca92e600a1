import { type Command, Option } from "commander";
import type { Suite } from "../../rig/core/suite.js";
import type { ModelSetup } from "../../rig/experiment/run.js";
import { type AccessOptions, findAccess, noAccess } from "../../rig/models/access.js";
import { connectModel } from "../../rig/models/connect.js";
import { chooseEffort, refuseUnlistedEffort } from "../../rig/models/effort.js";
import { loadPrices, priceOf } from "../../rig/models/prices.js";
import { originOf, PROVIDERS, type Provider } from "../../rig/models/providers.js";
import { SCRIPTED, scriptedModel } from "../../rig/models/scripted.js";
import type { Access } from "../../rig/models/settings.js";
import { distinct } from "../../rig/util/collections.js";
import { InputError } from "../../rig/util/errors.js";
import { each, nonEmpty, wholeNumber } from "../../scripts/flags/values.js";
import { warn } from "../../scripts/terminal/output.js";

export const DEFAULT_MODEL = "claude-opus-5";
const DEFAULT_MAX_TOKENS = 16_000;

export interface EndpointFlags extends AccessOptions {
  model: string;
}

export interface ModelFlags extends EndpointFlags {
  provider: Provider;
  effort?: string;
  maxTokens?: number;
  turnCap: number;
  prices?: string;
}

export function addEndpointFlags(command: Command, about: string, model = DEFAULT_MODEL): Command {
  return command
    .option("--model <id>", about, nonEmpty, model)
    .option("--base-url <url>", "a server in place of the provider's own", nonEmpty)
    .option(
      "--model-header <name: value>",
      "for each request to the model's API. Repeatable",
      each,
    );
}

export function addPricesFlag(command: Command): Command {
  return command.option("--prices <file>", "a JSON price list to lay over the bundled one");
}

/** With `matrix`, --model and --effort take lists. */
export function addModelFlags(
  command: Command,
  { model = DEFAULT_MODEL, matrix = false } = {},
): Command {
  const several = matrix ? ". Join several with commas" : "";
  addEndpointFlags(
    command,
    `a model, or "${SCRIPTED}" for a free program in its place${several}`,
    model,
  )
    .addOption(
      new Option("--provider <api>", "openai is for any server that speaks Chat Completions")
        .choices(PROVIDERS)
        .default("anthropic"),
    )
    .option(
      "--effort <level>",
      `the provider's word, such as high (default: low, where the price list says so)${several}`,
      nonEmpty,
    )
    .option(
      "--max-tokens <n>",
      `the longest reply (default: ${DEFAULT_MAX_TOKENS})`,
      wholeNumber(1),
    )
    .option("--turn-cap <n>", "the most turns in a run", wholeNumber(1), 40);
  return addPricesFlag(command);
}

/** `unused`: it will be sent no request, so it needs no key. */
export async function chooseSubject(
  flags: ModelFlags,
  suite: Pick<Suite, "name" | "solver">,
  unused = false,
): Promise<ModelSetup> {
  const { model: name, turnCap, provider } = flags;
  const prices = await loadPrices(flags.prices);
  if (name === SCRIPTED) {
    if (!suite.solver)
      throw new InputError(
        `${suite.name} has no solver, so ${SCRIPTED} can't run it. Choose a model: \`wirerig model\` serves a free one.`,
      );
    if (flags.effort) await refuseUnlistedEffort(flags.effort, provider);
    if (flags.effort || flags.baseUrl || flags.maxTokens) {
      warn(`--effort, --base-url and --max-tokens do nothing for ${SCRIPTED}. Choose a --model.`);
    }
    if (flags.modelHeader) warn(`--model-header does nothing for ${SCRIPTED}. Choose a --model.`);
    const model = scriptedModel(suite.solver);
    return { model, name, effort: null, endpoint: null, maxTokens: null, turnCap, prices };
  }
  const access: Access | undefined = (await findAccess(flags, warn)) ?? (unused ? {} : undefined);
  if (!access) throw noAccess(provider, suite.solver !== undefined);
  if (provider === "openai" && name === DEFAULT_MODEL && !access.baseUrl)
    throw new InputError("--provider openai needs a --model.");
  const effort = await chooseEffort(flags, priceOf(prices, name), access.baseUrl, warn);
  const maxTokens = flags.maxTokens ?? DEFAULT_MAX_TOKENS;
  const settings = { ...access, model: name, effort, maxTokens, onNotice: warn };
  const model = await connectModel(provider, settings);
  const endpoint = access.baseUrl ?? (await originOf(provider));
  return { model, name, provider, effort, endpoint, maxTokens, turnCap, prices };
}

/** Each model at each effort. In a matrix, a model that takes no effort runs once, without. */
export async function chooseSubjects(
  flags: ModelFlags,
  suite: Suite,
  unused: boolean,
): Promise<ModelSetup[]> {
  const prices = await loadPrices(flags.prices);
  const [models = [], efforts = []] = [flags.model, flags.effort ?? ""].map((list) =>
    distinct(list.split(",").map((item) => item.trim())).filter(Boolean),
  );
  if (models.length === 0) throw new InputError("--model names no model.");
  const subjects: ModelSetup[] = [];
  for (const model of models) {
    const takesNone =
      models.length > 1 && (model === SCRIPTED || priceOf(prices, model)?.effort === false);
    if (takesNone && efforts.length > 0)
      warn(`${model} takes no effort setting, so it runs without.`);
    for (const effort of takesNone || efforts.length === 0
      ? [undefined]
      : efforts.slice(0, model === SCRIPTED ? 1 : undefined)) {
      subjects.push(await chooseSubject({ ...flags, model, effort }, suite, unused));
    }
  }
  return subjects;
}
