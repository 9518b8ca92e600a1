// vLLM refuses a `max_tokens` past its context (vllm/renderers/params.py, read 2026-12). Its older
// releases, and some other servers, refuse unless the prompt fits as well (public reports, same date).

import type { Model, ModelReply, ModelRequest } from "../../core/model.js";
import { ModelError } from "../../util/errors.js";

/** Makes one HTTP request. Rejects with a `ModelError`. */
export type Send = (
  request: ModelRequest,
  maxTokens: number,
  signal: AbortSignal,
) => Promise<ModelReply>;

/** With less room than this, it is the prompt that is too long. */
const SHORTEST_LIMIT = 64;

/** Refusals that count the reply's limit, with the context and, if it is exact, the prompt. */
const REFUSALS = [
  /context length is (?<context>\d+) tokens and your request has (?<prompt>\d+) input/,
  /context length is (?<context>\d+) tokens.{0,80}\((?<prompt>\d+) in the messages, (\d+ in the functions, and )?\d+ in the completion/,
  /exceed context limit: (?<prompt>\d+) \+ \d+ > (?<context>\d+)/,
  // Here vLLM stops counting once the prompt is over, so its figure for the prompt is no use.
  /context length is (?<context>\d+) tokens.{0,200}(output tokens|in the output)/,
  /cannot be greater than max_model_len\D{0,30}(?<context>\d+)/,
];

/** Zero if the refusal has nothing to do with the limit. */
function lowerLimit(refusal: string, limit: number): number {
  const found = REFUSALS.map((pattern) => pattern.exec(refusal)?.groups).find(Boolean);
  if (!found) return 0;
  const context = Number(found.context);
  const room = context - Number(found.prompt);
  return room < limit ? room : Math.floor(Math.min(limit, context) * 0.75);
}

/**
 * Asks for `maxTokens`, and for less while that is refused as too much for the context. A refusal
 * is free, so at most one of these requests is billed.
 */
export function fitReply(send: Send, maxTokens: number): Model {
  return {
    async respond(request, signal) {
      for (let limit = maxTokens; ; ) {
        try {
          const reply = await send(request, limit, signal);
          const outOfRoom = limit < maxTokens && reply.stop === "max_tokens";
          return outOfRoom ? { ...reply, stop: "model_context_window_exceeded" } : reply;
        } catch (error) {
          const refused =
            error instanceof ModelError && error.kind === "context" && !error.request.mayBeBilled;
          limit = refused ? lowerLimit(error.message, limit) : 0;
          if (limit < SHORTEST_LIMIT) throw error;
        }
      }
    },
  };
}
