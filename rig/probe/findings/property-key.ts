import { LEGAL_PROPERTY_KEY } from "../../schema/api-rules.js";
import { recordOf } from "../../util/json.js";
import { someOf } from "../../util/text.js";
import { eachTool } from "./rule.js";

export const find = eachTool("property_key", "error", ({ schema }) => {
  const illegal = Object.keys(recordOf(schema.properties)).filter(
    (key) => !LEGAL_PROPERTY_KEY.test(key),
  );
  return (
    illegal.length > 0 &&
    `The Messages API rejects every request that lists it, for the argument names ${someOf(illegal.map((key) => JSON.stringify(key)))}. Use 1 to 64 letters, digits, "_", "." or "-".`
  );
});

export const failsEveryRequest = true;
