import { LEGAL_TOOL_NAME, PORTABLE_NAME_LENGTH } from "../../schema/api-rules.js";
import { eachTool } from "./rule.js";

export const find = eachTool("tool_name", "warning", ({ name, modelName }) => {
  const remedy = `Use at most ${PORTABLE_NAME_LENGTH} letters, digits, "_" or "-".`;
  if (!LEGAL_TOOL_NAME.test(name)) {
    return `The Messages API rejects this name, so wirerig hands the model ${modelName} and maps calls back. A client that doesn't will fail. ${remedy}`;
  }
  return (
    name.length > PORTABLE_NAME_LENGTH &&
    `Its name has ${name.length} characters, which other providers reject. ${remedy}`
  );
});
