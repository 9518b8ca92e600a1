// On 2026-07-28 a schema may mark, with `x-mcp-header`, arguments that HTTP must repeat in headers.
import { placesIn } from "../../rig/schema/walk.js";
import { recordOf, toPointer } from "../../rig/util/json.js";
import { HEADER_NAME } from "../targets/url.js";

const TYPES: unknown[] = ["string", "integer", "boolean"];

/** The first of MCP's rules for these marks that a schema breaks. A client must then drop the tool. */
export function headerMarkProblem(inputSchema: unknown): string | undefined {
  const taken = new Set<string>();
  for (const { schema, keys } of placesIn(recordOf(inputSchema))) {
    const name = schema["x-mcp-header"];
    if (name === undefined) continue;
    const at = toPointer(keys) || "the root";
    if (keys.length === 0 || keys.some((key, index) => index % 2 === 0 && key !== "properties"))
      return `${at} is not reached through properties alone`;
    if (typeof name !== "string" || !HEADER_NAME.test(name))
      return `${JSON.stringify(name)}, at ${at}, can't be a header's name`;
    if (!TYPES.includes(schema.type)) return `${at} is not of type string, integer or boolean`;
    if (taken.has(name.toLowerCase())) return `"${name}" is used twice`;
    taken.add(name.toLowerCase());
  }
  return undefined;
}
