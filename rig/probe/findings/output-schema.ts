import { isRecord } from "../../util/json.js";
import type { Finding } from "../format.js";
import { type Evidence, eachTool } from "./rule.js";

export async function find(evidence: Evidence): Promise<Finding[]> {
  if (!evidence.tools.some(({ metadata, calls }) => metadata.outputSchema && calls.length > 0))
    return [];
  const { valueProblem } = await import("../../schema/conformance.js");
  return eachTool("output_schema", "error", ({ metadata: { outputSchema: schema }, calls }) => {
    if (!isRecord(schema)) return undefined;
    for (const { isError, structuredContent: value } of calls) {
      const missing = isError ? undefined : "it has no structuredContent";
      const problem = value === undefined ? missing : valueProblem(schema, value);
      if (!problem) continue;
      const hidden = isError ? "and hides the error's own text" : "and the model never reads it";
      return `A result doesn't fit the tool's outputSchema (${problem}). An SDK's client throws, ${hidden}. ${isError ? "Leave structuredContent out of errors." : "Mend the result or the schema."}`;
    }
    return undefined;
  })(evidence);
}
