import { existsSync } from "node:fs";
import { join } from "node:path";
import { toFlags, WITH_KEY } from "./api-commands.ts";
import { cli, recordsIn, startCli, tempFolder } from "./cli.ts";
import { startMessagesServer } from "./messages-server.ts";
import { fileWith } from "./mock-servers.ts";

/** Only replies cost anything: a tenth of a cent a token. */
export const BY_REPLY = { input: 0, cacheWrite: 0, cacheRead: 0, output: 1000, effort: false };

export const recordsIfAny = (out) => (existsSync(join(out, "records.jsonl")) ? recordsIn(out) : []);
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * A Messages server that several experiments can use in turn, for a model named "priced".
 * `script` is a function of `{ run, turn, body, prompt }`.
 */
export async function pricedApi(script, price = BY_REPLY) {
  const { url, requests } = await startMessagesServer((at) => {
    const { body } = requests.at(-1);
    return script({ ...at, body, prompt: body.messages[0].content[0].text });
  });
  const prices = fileWith({ models: { priced: price } });

  const argsFor = (flags, switches) => [
    "experiment",
    ...toFlags({ model: "priced", prices, "base-url": url, ...flags }),
    ...switches,
  ];
  function start({ out = tempFolder(), ...flags }, ...switches) {
    return { ...startCli(argsFor({ out, ...flags }, switches), { env: WITH_KEY }), out };
  }
  /** Gives the command's result, all the `records` in `out`, and the requests that it `sent`. */
  async function experiment({ out = tempFolder(), ...flags }, ...switches) {
    const before = requests.length;
    const result = await cli(argsFor({ out, ...flags }, switches), { env: WITH_KEY });
    return { ...result, out, records: recordsIfAny(out), sent: requests.slice(before) };
  }
  return { requests, start, experiment };
}
