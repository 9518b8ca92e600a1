import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { GGUFValueType as Type } from "@huggingface/gguf";
import { z } from "zod";

const configSchema = z.object({
  model_type: z.literal("llama"),
  rope_scaling: z.null().optional(),
  // Other Llama-family models have other vocabularies and split text differently.
  vocab_size: z.literal(49152),
  num_hidden_layers: z.int(),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  max_position_embeddings: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
});
export type Config = z.infer<typeof configSchema>;

const tokenizerSchema = z.object({
  added_tokens: z.array(z.object({ id: z.int() })),
  model: z.object({ vocab: z.record(z.string(), z.int()), merges: z.array(z.string()) }),
});

const NORMAL_TOKEN = 1;
const CONTROL_TOKEN = 3;

async function readJson<T>(folder: string, name: string, schema: z.ZodType<T>): Promise<T> {
  const parsed = schema.safeParse(JSON.parse(await readFile(join(folder, name), "utf8")));
  if (!parsed.success)
    throw new Error(`${name} is not SmolLM2's:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

type Entry = { type: Type; value: string | number | boolean | string[] | number[]; subType?: Type };
const text = (value: string): Entry => ({ type: Type.STRING, value });
const count = (value: number): Entry => ({ type: Type.UINT32, value });
const real = (value: number): Entry => ({ type: Type.FLOAT32, value });
const list = (subType: Type, value: string[] | number[]): Entry => ({
  type: Type.ARRAY,
  subType,
  value,
});

/** Reads a SmolLM2 folder's architecture and vocabulary, as the keys that llama.cpp looks for. */
export async function readMetadata(
  folder: string,
): Promise<{ config: Config; entries: Record<string, Entry> }> {
  const config = await readJson(folder, "config.json", configSchema);
  const { model, added_tokens } = await readJson(folder, "tokenizer.json", tokenizerSchema);
  const vocabulary = Object.entries(model.vocab).sort((a, b) => a[1] - b[1]);
  const control = new Set(added_tokens.map((token) => token.id));
  const entries = {
    "general.architecture": text("llama"),
    "llama.block_count": count(config.num_hidden_layers),
    "llama.context_length": count(config.max_position_embeddings),
    "llama.embedding_length": count(config.hidden_size),
    "llama.feed_forward_length": count(config.intermediate_size),
    "llama.attention.head_count": count(config.num_attention_heads),
    "llama.attention.head_count_kv": count(config.num_key_value_heads),
    "llama.attention.layer_norm_rms_epsilon": real(config.rms_norm_eps),
    "llama.rope.freq_base": real(config.rope_theta),
    "llama.rope.dimension_count": count(config.hidden_size / config.num_attention_heads),
    "tokenizer.ggml.model": text("gpt2"),
    "tokenizer.ggml.pre": text("smollm"),
    "tokenizer.ggml.tokens": list(
      Type.STRING,
      vocabulary.map(([token]) => token),
    ),
    "tokenizer.ggml.token_type": list(
      Type.INT32,
      vocabulary.map(([, id]) => (control.has(id) ? CONTROL_TOKEN : NORMAL_TOKEN)),
    ),
    "tokenizer.ggml.merges": list(Type.STRING, model.merges),
    "tokenizer.ggml.bos_token_id": count(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": count(config.eos_token_id),
    "tokenizer.ggml.add_bos_token": { type: Type.BOOL, value: false },
  };
  return { config, entries };
}
