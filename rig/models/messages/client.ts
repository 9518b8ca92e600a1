import Anthropic, { APIConnectionError } from "@anthropic-ai/sdk";
import type { ModelError } from "../../util/errors.js";
import { buildClient } from "../http/client-options.js";
import { explainFailure } from "../http/failures.js";
import type { Access } from "../key.js";

export function createClient(access: Access): Anthropic {
  return buildClient(
    "anthropic",
    access,
    (options) =>
      new Anthropic({ ...options, baseURL: access.baseUrl ?? null, openTelemetry: false }),
  );
}

export function toModelError(error: unknown, client: Anthropic, access: Access): ModelError {
  const api = {
    address: client.baseURL,
    keyName: "ANTHROPIC_API_KEY",
    addressAdvice: "stops before /v1",
    ConnectionError: APIConnectionError,
  };
  return explainFailure(error, api, access);
}
