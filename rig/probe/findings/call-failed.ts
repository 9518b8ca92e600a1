import { textOf } from "../../core/path.js";
import { excerpt } from "../../util/text.js";
import type { Finding, ProbedCall } from "../format.js";
import type { Evidence } from "./rule.js";

const TIMED_OUT = -32001;

function cause({ content, code, diagnosis }: ProbedCall): string {
  if (diagnosis) return `${excerpt(diagnosis, 500)}.`;
  const remedy =
    code === TIMED_OUT ? " If the tool is slow, raise --timeout or send progress." : "";
  return `${excerpt(textOf(content), 200)}.${remedy}`;
}

export function find({ path: { calls = [] } }: Evidence): Finding[] {
  return calls
    .filter(({ channel }) => channel === "transport")
    .map((call) => ({
      code: "call_failed",
      severity: "error",
      tool: call.tool,
      message: `A call${call.label ? ` (${call.label})` : ""} got no usable reply from the server: ${cause(call)} Any later call went to a fresh connection.`,
    }));
}
