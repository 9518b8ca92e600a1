import { textOf } from "../../core/path.js";
import { recordOf, tryParse } from "../../util/json.js";
import { excerpt, plural } from "../../util/text.js";
import type { ProbedCall } from "../format.js";
import { allOf, eachTool } from "./rule.js";

const ERROR_OPENING =
  /^\s*(?:❌\s*)?(?:\w*(?:error|exception)(?::|\s+(?:\w+ing|occurred)\b)|failed to\b|traceback \()/i;

export function readsAsError({ content }: ProbedCall): boolean {
  const text = textOf(content);
  const { error, success, ok } = recordOf(text.startsWith("{") ? tryParse(text) : undefined);
  const hasError =
    typeof error === "string" ? error !== "" : Object.keys(recordOf(error)).length > 0;
  return hasError || success === false || ok === false || ERROR_OPENING.test(text);
}

/** MCP wants bad input to come back as an error result. Only an unknown tool is a JSON-RPC error. */
const onProtocol = eachTool("error_channel", "warning", ({ calls }) => {
  const count = calls.filter(({ channel, endsRun }) => channel === "protocol" && !endsRun).length;
  return (
    count > 0 &&
    `${plural(count, "call")} failed with a JSON-RPC error, which a client need not show to the model. Catch the error, and return a result with isError.`
  );
});

const asSuccess = eachTool("error_channel", "warning", ({ calls }) => {
  const call = calls.find((each) => !each.isError && readsAsError(each));
  return (
    call &&
    `A result reads as an error but is marked as a success, so no client can count or retry it: "${excerpt(textOf(call.content), 100)}". Set isError.`
  );
});

export const find = allOf(onProtocol, asSuccess);
