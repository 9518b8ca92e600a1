import Anthropic, { APIConnectionError } from "@anthropic-ai/sdk";
import type { CreateClient, SdkClient } from "../http/sdk.js";

export const createClient: CreateClient<SdkClient & Pick<Anthropic, "messages">> = (
  options,
  baseUrl,
) => {
  const { baseURL, messages } = new Anthropic({
    ...options,
    baseURL: baseUrl ?? null,
    openTelemetry: false,
  });
  return {
    address: baseURL,
    addressAdvice: "stops before /v1",
    ConnectionError: APIConnectionError,
    post: (body, signal) => messages.create(body as Anthropic.MessageCreateParams, { signal }),
    messages,
  };
};
