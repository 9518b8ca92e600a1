import type { Finding } from "../format.js";
import type { Evidence } from "./rule.js";

export function find({ path }: Evidence): Finding[] {
  if (path.tools?.length !== 0) return [];
  const message =
    "The server lists no tools, so the model is handed nothing. If it should have some, check its arguments and environment.";
  return [{ code: "no_tools", severity: "warning", tool: "", message }];
}
