import { targetOf } from "../../schema/refs.js";
import { distinct } from "../../util/collections.js";
import { someOf } from "../../util/text.js";
import { eachTool } from "./rule.js";

export const find = eachTool("broken_ref", "warning", ({ schema, places }) => {
  const named = new Set(places.flatMap(({ schema: { $anchor, $id } }) => [`#${$anchor}`, $id]));
  const refs = distinct(places.map((place) => place.schema.$ref)).filter(
    (ref) => typeof ref === "string",
  );
  const broken = refs.filter((ref) => !named.has(ref) && targetOf(ref, schema) === undefined);
  return (
    broken.length > 0 &&
    `Its schema refers to ${someOf(broken)}, which it doesn't hold, so the model can't know what goes there. Nothing fetches a $ref. Put each definition under $defs.`
  );
});
