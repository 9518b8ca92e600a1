import { InputError, pickName } from "../util/errors.js";
import type { Price } from "./prices.js";
import { dialectOf, type Provider } from "./providers.js";
import type { OnNotice } from "./settings.js";

export async function refuseUnlistedEffort(effort: string, provider: Provider): Promise<void> {
  pickName("effort", effort, (await dialectOf(provider)).efforts);
}

/** `baseUrl` is set for a server other than the provider's own, which may have words of its own. */
export async function chooseEffort(
  { model, effort, provider }: { model: string; effort?: string; provider: Provider },
  price: Price | undefined,
  baseUrl: string | undefined,
  warn: OnNotice,
): Promise<string | null> {
  if (!effort) return price?.effort ? "low" : null;
  if (price?.effort === false)
    throw new InputError(`${model} takes no effort setting. Leave --effort out.`);
  if (!/^[\w.-]+$/.test(effort))
    throw new InputError("--effort takes one word here, such as low or high.");
  const { efforts } = await dialectOf(provider);
  if (!efforts.includes(effort)) {
    warn(
      `--effort ${effort} is sent, though it is none of ${efforts.join(", ")}. A server may ignore a word that it doesn't know.`,
    );
  } else if (baseUrl && !price?.effort) {
    // The providers' own APIs refuse what a model doesn't take.
    warn(`--effort is sent, but ${model} is not known to take it. llama.cpp ignores it.`);
  }
  return effort;
}
