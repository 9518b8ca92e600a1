import { mainBranch } from "../../schema/sample.js";
import { recordOf } from "../../util/json.js";
import { someOf } from "../../util/text.js";
import { allOf, eachTool } from "./rule.js";

const ofTool = eachTool(
  "missing_description",
  "warning",
  ({ description }) =>
    description.trim() === "" &&
    "It has no description, so the model has only its name to choose it by. Say what it does and when to use it.",
);

const ofArguments = eachTool("missing_description", "info", ({ schema, description }) => {
  const mentioned = new Set(description.split(/[^\w-]+/));
  const bare = Object.entries(recordOf(schema.properties))
    .filter(
      ([name, property]) =>
        !mentioned.has(name) && !String(mainBranch(property, schema).description ?? "").trim(),
    )
    .map(([name]) => name);
  return (
    bare.length > 0 &&
    `Nothing says what goes in ${someOf(bare)}. Give each argument a description.`
  );
});

export const find = allOf(ofTool, ofArguments);
