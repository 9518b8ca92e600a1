import { InputError } from "../util/errors.js";
import type { Price } from "./prices.js";
import type { OnNotice } from "./settings.js";

/** `baseUrl` is set for a server other than the provider's own, which may have words of its own. */
export function chooseEffort(
  { model, effort, warn }: { model: string; effort?: string; warn: OnNotice },
  efforts: string[],
  price: Price | undefined,
  baseUrl: string | undefined,
): string | null {
  if (!effort) return price?.effort ? "low" : null;
  if (price?.effort === false)
    throw new InputError(`${model} takes no effort setting. Leave --effort out.`);
  if (!/^[\w.-]+$/.test(effort))
    throw new InputError("--effort takes one word here, such as low or high.");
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
