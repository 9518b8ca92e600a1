// Whatever an SDK throws, as a ModelError.
import { type FailedRequest, ModelError, messageOf, rootCause } from "../../util/errors.js";
import { recordOf } from "../../util/json.js";
import type { Access } from "../settings.js";
import { type Api, diagnose } from "./error-responses.js";
import { redactMessage } from "./redact.js";

/** A failure inside a 200, as gateways report one that came after the model had started. */
export class FailedReply extends Error {
  readonly status: number;

  constructor(readonly error: unknown) {
    const { message, code } = recordOf(error);
    super(typeof message === "string" ? message : JSON.stringify(error));
    this.status = typeof code === "number" && code >= 400 && code < 600 ? code : 500;
  }
}

/** A gateway gave up on the model, which may have gone on. */
const GATEWAY_TIMEOUTS = [504, 524];

/** True only where the connection is known not to have opened. */
function neverSent(error: unknown): boolean {
  if (error instanceof AggregateError) return error.errors.every(neverSent);
  const { syscall, code, message, cause } = recordOf(error);
  if (syscall === "connect" || syscall === "getaddrinfo" || message === "bad port") return true;
  if (/CONNECT_TIMEOUT|CERT|UNABLE_TO_VERIFY|WRONG_VERSION_NUMBER/.test(String(code))) return true;
  return cause !== undefined && neverSent(cause);
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get("retry-after") ?? "";
  const forms = [
    Number(headers?.get("retry-after-ms")),
    Number(after) * 1000,
    /GMT$/.test(after) ? Date.parse(after) - Date.now() : 0,
  ];
  return forms.find((ms) => ms > 0);
}

function explain(error: unknown, api: Api): [ModelError["kind"], string, FailedRequest] {
  if (error instanceof api.ConnectionError) {
    const advice = "Check that the server is running, and the address.";
    const message = `No reply from ${api.address}: ${rootCause(error)}. ${advice}`;
    return ["other", message, { mayBeBilled: !neverSent(error), retry: "transient" }];
  }
  const { status, error: body, headers } = recordOf(error);
  if (typeof status !== "number") {
    // This is how fetch reports a reply that broke off.
    const retry = error instanceof TypeError && error.cause ? "transient" : undefined;
    return ["other", `The model API failed: ${messageOf(error)}`, { mayBeBilled: true, retry }];
  }
  // OpenRouter says "Provider returned error", and keeps the reason here.
  const { raw } = recordOf(recordOf(body).metadata);
  const said = typeof raw === "string" ? `${messageOf(error)}: ${raw}` : messageOf(error);
  const response = { status, message: said, body: JSON.stringify(body ?? "") };
  const [kind, message, retry] = diagnose(response, api);
  const sent = headers instanceof Headers ? headers : undefined;
  return [
    kind,
    message,
    {
      mayBeBilled: error instanceof FailedReply || GATEWAY_TIMEOUTS.includes(status),
      retry: sent?.get("x-should-retry") === "false" ? undefined : retry,
      retryAfterMs: retryAfterMs(sent),
    },
  ];
}

/** Names the cause and the way on, with the key and the headers' values struck out. */
export function explainFailure(error: unknown, api: Api, access: Access): ModelError {
  const [kind, message, request] = explain(error, api);
  return new ModelError(redactMessage(message, access).slice(0, 2000), kind, request);
}
