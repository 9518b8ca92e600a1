import { type Model, promptTokens } from "../../core/model.js";
import type { ModelSettings } from "../settings.js";
import { cutPromptCheck } from "./cut-prompt.js";

/** Marks each reply to a prompt that was cut, and says once what a server's token counts give away. */
export function watchCounts(
  model: Model,
  { model: name, maxTokens, onNotice }: ModelSettings,
): Model {
  const check = cutPromptCheck();
  const said = new Set<string>();
  function sayOnce(topic: string, message: string): void {
    if (!said.has(topic)) onNotice?.(message);
    said.add(topic);
  }
  return {
    async respond(request, signal) {
      const reply = await model.respond(request, signal);
      const { output } = reply.usage;
      if (output > maxTokens) {
        sayOnce(
          "reply",
          `${name} used ${output} output tokens, though --max-tokens is ${maxTokens}. Its server doesn't hold reasoning to that limit, so --budget may be passed. Raise --max-tokens to cover it.`,
        );
      }
      const reported = promptTokens(reply.usage);
      const fewest = check(request, reported);
      if (fewest === undefined) return reply;
      sayOnce(
        "prompt",
        `The server cut the prompt: ${name} read ${reported} tokens of at least ${fewest}. Such runs don't show what the tools can do. Give it a larger context (for Ollama, set OLLAMA_CONTEXT_LENGTH).`,
      );
      return { ...reply, promptCut: true };
    },
  };
}
