import { ROOT_COMBINATORS } from "../../schema/api-rules.js";
import { eachTool } from "./rule.js";

export const find = eachTool("root_combinator", "error", ({ schema }) => {
  const used = ROOT_COMBINATORS.filter((keyword) => keyword in schema);
  return (
    used.length > 0 &&
    `Its schema has ${used.join(" and ")} at the root, so the Messages API rejects every request that lists it. Merge the branches into one object and check them in the handler, or put the union under a property.`
  );
});

export const failsEveryRequest = true;
