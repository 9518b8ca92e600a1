import OpenAI, { APIConnectionError, type APIError } from "openai";
import { recordOf } from "../../util/json.js";
import { buildClient } from "../http/client-options.js";
import { explainFailure } from "../http/failures.js";
import { redactReply } from "../http/redact.js";
import type { Send } from "../http/reply-limit.js";
import type { ModelSettings } from "../settings.js";
import { fromChat } from "./reply.js";
import { toChat } from "./request.js";

const OPENAI_URL = "https://api.openai.com/v1";

/**
 * The SDK keeps only an error's `error` field, and would say "no body" for Gemini's, which is in
 * a list, and for Mistral's and older vLLM's, which have no such field.
 */
class ChatClient extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    message: string | undefined,
    headers: Headers,
  ): APIError {
    const first: unknown = Array.isArray(body) ? body[0] : body;
    const error = recordOf(first).error || first;
    return super.makeStatusError(status, { error }, message, headers);
  }
}

/** Sends to any server that speaks Chat Completions. */
export function openaiSender(settings: ModelSettings): Send {
  const { baseUrl: address = OPENAI_URL, model, effort } = settings;
  // Left unset, these would be taken from the environment and sent to any server.
  const account = address === OPENAI_URL ? {} : { organization: null, project: null };
  const client = buildClient(
    "openai",
    settings,
    (options) => new ChatClient({ ...options, ...account, baseURL: address }),
  );
  // OpenAI's newer models refuse the old name, and some other servers ignore the new one.
  const limitName = /\.(openai|azure)\.com$/.test(new URL(address).hostname)
    ? "max_completion_tokens"
    : "max_tokens";
  const sdk = {
    address,
    keyName: "OPENAI_API_KEY",
    addressAdvice: "stops before /chat/completions",
    ConnectionError: APIConnectionError,
  };
  return async (request, maxTokens, signal) => {
    try {
      const params = {
        model,
        ...toChat(request),
        [limitName]: maxTokens,
        ...(effort && { reasoning_effort: effort as OpenAI.ReasoningEffort }),
      };
      const completion = await client.chat.completions.create(params, { signal });
      return fromChat(redactReply(completion, params, settings), model, request.messages.length);
    } catch (error) {
      throw explainFailure(error, sdk, settings);
    }
  };
}
