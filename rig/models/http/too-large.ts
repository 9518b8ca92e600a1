// How each API says that a request is too long or too large. Few of these phrases are documented:
// they are from errors in public reports and from Anthropic's SDK 1.25, as of 2026-12.

const PHRASES = [
  // Anthropic
  /prompt is too long|exceed context limit|request_too_large|request_body_too_large|request_json_values_limit_exceeded/,
  // OpenAI, and after it vLLM, Mistral and OpenRouter
  /maximum context length|context_length_exceeded|exceeds the context window|input tokens exceed the configured limit/,
  // vLLM and SGLang
  /longer than the (maximum model|model's context) length|cannot be greater than max_model_len/,
  // Gemini
  /exceeds the maximum number of tokens allowed|request payload size exceeds/,
  // xAI
  /maximum prompt length/,
  // llama.cpp, Ollama and LM Studio
  /exceed_context_size|exceeds the available context|prompt too long|greater than the context length/,
  // Bedrock and Groq
  /input is too long|reduce the length of the messages/,
  // One string or list in the conversation. The same words about a tool's definition don't count.
  /messages(\[\d+\]\S{0,60})?'?: (string|array) too long/,
  // Images
  /image (\w+ ){0,2}(exceeds?|too large|too big)|image_too_large|too many images|too much media|at most \d+ image/,
];
const TOO_LARGE = new RegExp(PHRASES.map(({ source }) => source).join("|"), "i");

/** `said` is the error's message and body. */
export function isTooLarge(status: number, said: string): boolean {
  // OpenAI's answer to one request that is larger than a whole minute's allowance. Waiting won't help.
  if (status === 429) return /request too large/i.test(said);
  return status === 413 || ([400, 422, 500].includes(status) && TOO_LARGE.test(said));
}
