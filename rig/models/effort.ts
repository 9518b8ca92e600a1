import { InputError, pickByName } from "../util/errors.js";
import type { Provider } from "./key.js";
import type { Price } from "./prices.js";
import type { OnNotice } from "./settings.js";

/** As Anthropic's SDK 1.25 and OpenAI's 6.49 list them. */
const EFFORTS: Record<Provider, string[]> = {
  anthropic: ["low", "medium", "high", "xhigh", "max"],
  openai: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],
};

export function refuseUnlistedEffort(effort: string, provider: Provider): void {
  pickByName(
    "effort",
    effort,
    EFFORTS[provider].map((name) => ({ name })),
  );
}

/** `baseUrl` is set for a server other than the provider's own, which may have words of its own. */
export function chooseEffort(
  { model, effort, provider }: { model: string; effort?: string; provider: Provider },
  price: Price | undefined,
  baseUrl: string | undefined,
  warn: OnNotice,
): string | null {
  if (!effort) return price?.effort ? "low" : null;
  if (price?.effort === false)
    throw new InputError(`${model} takes no effort setting. Leave --effort out.`);
  if (!/^[\w.-]+$/.test(effort))
    throw new InputError("--effort takes one word here, such as low or high.");
  if (!EFFORTS[provider].includes(effort)) {
    warn(
      `--effort ${effort} is sent, though it is none of ${EFFORTS[provider].join(", ")}. A server may ignore a word that it doesn't know.`,
    );
  } else if (baseUrl && !price?.effort) {
    // The providers' own APIs refuse what a model doesn't take.
    warn(`--effort is sent, but ${model} is not known to take it. llama.cpp ignores it.`);
  }
  return effort;
}
