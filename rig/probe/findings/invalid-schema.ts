import { schemaProblem } from "../../schema/validate.js";
import { eachTool } from "./rule.js";

export const find = eachTool("invalid_schema", "error", ({ schema }) => {
  const problem = schemaProblem(schema);
  return (
    problem &&
    `Its schema is not JSON Schema 2020-12, which the Messages API demands: ${problem}. Mend that keyword, or have your generator target 2020-12.`
  );
});

export const failsEveryRequest = true;
