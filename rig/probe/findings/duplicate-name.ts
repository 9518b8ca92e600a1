import { groupBy } from "../../util/collections.js";
import type { Finding } from "../format.js";
import type { Evidence } from "./rule.js";

export function find({ tools }: Evidence): Finding[] {
  return groupBy(tools, ({ name }) => name)
    .filter((alike) => alike.length > 1)
    .map((alike) => ({
      code: "duplicate_name",
      severity: "error",
      tool: alike[0].name,
      message: `${alike.length} tools have this name. The Messages API rejects that, and a call can reach only one of them. Rename the others.`,
    }));
}

export const failsEveryRequest = true;
