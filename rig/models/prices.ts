import { z } from "zod";
import { promptTokens, type Usage } from "../core/model.js";
import { parseInput } from "../util/files.js";
import { readJsonc } from "../util/jsonc.js";
import { packageFile } from "../util/package.js";

const usdPerMillion = z.number().nonnegative();

const ratesSchema = z.strictObject({
  input: usdPerMillion,
  cacheWrite: usdPerMillion,
  cacheRead: usdPerMillion,
  output: usdPerMillion,
});
export type Rates = z.infer<typeof ratesSchema>;

const priceSchema = ratesSchema.extend({
  /** The rates for the whole of a request whose prompt has more than `over` tokens. */
  longPrompt: ratesSchema.extend({ over: z.int().positive() }).optional(),
  /** True: the model runs at low effort by default. False: it takes none. Absent: none is sent unless asked. */
  effort: z.boolean().optional(),
});
export type Price = z.infer<typeof priceSchema>;
export type Prices = ReadonlyMap<string, Price>;

const fileSchema = z.object({
  asOf: z.string().optional(),
  models: z.record(z.string(), priceSchema),
});

/** The bundled prices, with those in the user's file laid over them. */
export async function loadPrices(userFile?: string): Promise<Prices> {
  const prices = new Map<string, Price>();
  for (const file of [packageFile("rig/models/prices.json"), ...(userFile ? [userFile] : [])]) {
    const { models } = parseInput(fileSchema, await readJsonc(file), `${file} is not a price list`);
    for (const [id, price] of Object.entries(models)) prices.set(id, price);
  }
  return prices;
}

/** -YYYYMMDD and -YYYY-MM-DD, as in the model lists of Anthropic's SDK 1.25 and OpenAI's 6.49. */
const DATE = /-(\d{8}|\d{4}-\d\d-\d\d)$/;

/** A dated snapshot is its model. Nothing looser is: claude-opus-5-5 is not claude-opus-5. */
export const withoutDate = (id: string): string => id.replace(DATE, "");

/** A snapshot's own price comes before its model's. */
export function priceOf(prices: Prices, id: string): Price | undefined {
  return prices.get(id) ?? prices.get(withoutDate(id));
}

/** The rates for one request with a prompt of so many tokens. */
export function ratesFor(price: Price, prompt: number): Rates {
  const { longPrompt } = price;
  const { input, cacheWrite, cacheRead, output } =
    longPrompt && prompt > longPrompt.over ? longPrompt : price;
  return { input, cacheWrite, cacheRead, output };
}

/** For one request. To price the sum of several, pass their `ratesFor`. */
export function billedUsd(usage: Usage, price: Price): number {
  const rates = ratesFor(price, promptTokens(usage));
  const micro =
    usage.input * rates.input +
    usage.cacheWrite * rates.cacheWrite +
    usage.cacheRead * rates.cacheRead +
    usage.output * rates.output;
  return micro / 1e6;
}

/** Runs share the prompt cache, so their order sways the billed cost. This one it can't. */
export function uncachedUsd(usage: Usage, rates: Rates): number {
  return (promptTokens(usage) * rates.input + usage.output * rates.output) / 1e6;
}
