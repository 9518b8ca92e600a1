import { distinct, groupBy } from "../../util/collections.js";
import { lostNumbers } from "../../util/json-numbers.js";
import { someOf } from "../../util/text.js";
import type { Finding } from "../format.js";
import type { Evidence } from "./rule.js";

export function find({ replies }: Evidence): Finding[] {
  return groupBy(replies, ({ method, tool }) => [method, tool]).flatMap((alike): Finding[] => {
    const [{ method, tool }] = alike;
    const lost = distinct(alike.flatMap(({ text }) => lostNumbers(text)));
    if (lost.length === 0) return [];
    const changes = someOf(
      lost.map((literal) => `${literal} as ${JSON.stringify(Number(literal))}`),
    );
    const message = `A JavaScript client reads numbers in the reply to ${method} wrongly: ${changes}. Send such a number as a string.`;
    return [{ code: "number_precision", severity: tool ? "error" : "warning", tool, message }];
  });
}
