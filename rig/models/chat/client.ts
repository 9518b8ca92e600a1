import OpenAI, { APIConnectionError, type APIError } from "openai";
import { recordOf } from "../../util/json.js";
import type { CreateClient } from "../http/sdk.js";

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

export const createClient: CreateClient = (options, address = OPENAI_URL) => {
  // Left unset, these would be taken from the environment and sent to any server.
  const account = address === OPENAI_URL ? {} : { organization: null, project: null };
  const { completions } = new ChatClient({ ...options, ...account, baseURL: address }).chat;
  return {
    address,
    addressAdvice: "stops before /chat/completions",
    ConnectionError: APIConnectionError,
    post: (body, signal) =>
      completions.create(body as OpenAI.ChatCompletionCreateParams, { signal }),
  };
};
