import { eachTool } from "./rule.js";

export const find = eachTool("root_type", "error", ({ schema: { type } }) => {
  const has = type === undefined ? "no type" : `the type ${JSON.stringify(type)}`;
  return (
    type !== "object" &&
    `Its schema has ${has} at the root, so the Messages API rejects every request that lists it. Give it "type": "object", with the arguments under "properties".`
  );
});

export const failsEveryRequest = true;
