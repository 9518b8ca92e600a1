import { isRecord, recordOf } from "../../rig/util/json.js";

/** The HTTP status behind an error from either SDK's transport, if there is one. */
export function httpStatusOf(error: unknown): number | undefined {
  if (!(error instanceof Error) || ["McpError", "ProtocolError"].includes(error.name))
    return undefined;
  const { code, data } = recordOf(error);
  const status = isRecord(data) ? data.status : code;
  return typeof status === "number" && status >= 300 && status < 600 ? status : undefined;
}
