import type { Item, ToolDefinition } from "../../core/path.js";
import type { Role } from "../../schema/compat/comparison.js";
import { onlyOrder } from "../../schema/compat/edits.js";
import type { Harm } from "../../schema/compat/harm.js";
import { harmsOf } from "../../schema/compat/index.js";
import { type TimeLeft, timeForAServer } from "../../schema/compat/limits.js";
import { isRecord, keysOf, recordOf, toPointer } from "../../util/json.js";
import { diffValues, type Edit } from "../diff.js";
import type { Change, Impact, Level } from "../format.js";

/** For each hint, the value that promises a client something. MCP's default is the other one. */
const PROMISES = new Map([
  ["readOnlyHint", true],
  ["destructiveHint", false],
  ["idempotentHint", true],
  ["openWorldHint", false],
]);

/** Judges the edit at a path into a schema. The schemas are compared when it is first called. */
function schemaJudge(
  before: unknown,
  after: unknown,
  role: Role,
  time: TimeLeft,
): (keys: string[]) => Impact | undefined {
  let harms: Map<string, Harm> | undefined;
  return (keys) => {
    if (!isRecord(before) || !isRecord(after))
      return before == null ? undefined : { level: "breaking" };
    harms ??= harmsOf({ before, after, edits: [...diffValues(before, after)] }, role, time);
    const harm = harms.get(toPointer(keys));
    return harm && { level: "breaking", ...harm };
  };
}

/** Judges changes to the definitions, which the model is handed. */
export function toolJudge(
  before: ToolDefinition[],
  after: ToolDefinition[],
): (change: Change) => Impact {
  const time = timeForAServer();
  const schemas = new Map(before.map((tool) => [tool.name, tool.input_schema]));
  const judges = new Map(
    after.map(({ name, input_schema }) => [
      name,
      schemaJudge(schemas.get(name), input_schema, "input", time),
    ]),
  );
  return (change) => {
    const [field, ...keys] = keysOf(change.pointer);
    if (onlyOrder({ ...change, keys })) return { level: "cosmetic" };
    if (field === undefined && change.kind === "removed") return { level: "breaking" };
    const harm = field === "input_schema" ? judges.get(change.tool)?.(keys) : undefined;
    return harm ?? { level: "model-visible" };
  };
}

function annotationLevel(before: Item, after: Item, only: string | undefined): Level {
  const [old, now] = [recordOf(before.annotations), recordOf(after.annotations)];
  const moves = [...PROMISES]
    .filter(([hint]) => only === undefined || hint === only)
    .map(([hint, promise]) => Number(now[hint] === promise) - Number(old[hint] === promise));
  if (moves.includes(-1)) return "breaking";
  return moves.includes(1) ? "model-visible" : "cosmetic";
}

/** Judges changes to the rest of one tool, which clients read. An edit's keys start inside it. */
export function metadataJudge(before: Item, after: Item, time: TimeLeft): (edit: Edit) => Impact {
  const judgeOutput = schemaJudge(before.outputSchema, after.outputSchema, "output", time);
  const needsTask = ({ execution }: Item): boolean =>
    recordOf(execution).taskSupport === "required";
  return (edit) => {
    const [field, ...keys] = edit.keys;
    if (onlyOrder({ ...edit, keys })) return { level: "cosmetic" };
    if (field === "outputSchema") return judgeOutput(keys) ?? { level: "cosmetic" };
    if (field === "annotations") return { level: annotationLevel(before, after, keys[0]) };
    const broken =
      field === "name" || (field === "execution" && needsTask(after) && !needsTask(before));
    return { level: broken ? "breaking" : "cosmetic" };
  };
}
