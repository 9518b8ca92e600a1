// llama.cpp's own converter needs Python and PyTorch, and conda-forge's package doesn't ship it.
import { open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  buildGgufHeader,
  GGMLQuantizationType,
  type GGUFTypedMetadata,
  GGUFValueType,
} from "@huggingface/gguf";
import { type Config, readMetadata } from "./gguf-metadata.js";
import { listTensors, type StoredTensor } from "./safetensors.js";

const ALIGNMENT = 32;

const GGUF_NAMES: Record<string, string> = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  lm_head: "output",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
};

interface Tensor {
  name: string;
  shape: number[];
  type: GGMLQuantizationType;
  bytes: number;
  read(): Promise<Buffer>;
}

/**
 * Transformers pairs row i of a head with row i + half for rotary positions; llama.cpp pairs
 * neighbours. Unconverted, the model loads and then writes nonsense.
 */
function interleaveHalves(data: Buffer, rows: number, heads: number): Buffer {
  const rowBytes = data.length / rows;
  const perHead = rows / heads;
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => {
      const within = row % perHead;
      const source = row - within + (within >> 1) + (within % 2) * (perHead / 2);
      return data.subarray(source * rowBytes, (source + 1) * rowBytes);
    }),
  );
}

/** A bfloat16 is the top half of a float32, and llama.cpp wants its norms in float32. */
function widen(data: Buffer): Buffer {
  return Buffer.from(
    Uint32Array.from({ length: data.length / 2 }, (_, i) => data.readUInt16LE(i * 2) << 16).buffer,
  );
}

function translate({ name, dtype, shape, read }: StoredTensor, config: Config): Tensor {
  const [, layer, part = ""] =
    /^(?:model\.layers\.(\d+)\.)?(?:\w+\.)?(\w+)\.weight$/.exec(name) ?? [];
  const target = GGUF_NAMES[part];
  if (!target) throw new Error(`the tensor ${name} is not one of SmolLM2's`);
  if (dtype !== "BF16") throw new Error(`the tensor ${name} is ${dtype}, not BF16`);
  const [rows = 1, columns = 1] = shape;
  const base = { name: `${layer ? `blk.${layer}.` : ""}${target}.weight`, shape };
  if (shape.length === 1) {
    const type = GGMLQuantizationType.F32;
    return { ...base, type, bytes: rows * 4, read: async () => widen(await read()) };
  }
  const heads = { q_proj: config.num_attention_heads, k_proj: config.num_key_value_heads }[part];
  return {
    ...base,
    type: GGMLQuantizationType.BF16,
    bytes: rows * columns * 2,
    read: heads ? async () => interleaveHalves(await read(), rows, heads) : read,
  };
}

const padding = (bytes: number): number => (ALIGNMENT - (bytes % ALIGNMENT)) % ALIGNMENT;

function describe(tensors: Tensor[]): Blob {
  const u32 = (value: number): Uint32Array<ArrayBuffer> => Uint32Array.of(value);
  const u64 = (value: number): BigUint64Array<ArrayBuffer> => BigUint64Array.of(BigInt(value));
  let next = 0;
  return new Blob(
    tensors.flatMap(({ name, shape, type, bytes }) => {
      const offset = next;
      next += bytes + padding(bytes);
      const dimensions = shape.toReversed().map(u64);
      return [u64(name.length), name, u32(shape.length), ...dimensions, u32(type), u64(offset)];
    }),
  );
}

/** Writes a SmolLM2 folder as one unquantised GGUF file, holding one tensor in memory at a time. */
export async function convertToGguf(
  folder: string,
  target: string,
  signal?: AbortSignal,
): Promise<void> {
  const { config, entries } = await readMetadata(folder);
  const source = await open(join(folder, "model.safetensors"));
  try {
    const tensors = (await listTensors(source)).map((tensor) => translate(tensor, config));
    const metadata = {
      version: { type: GGUFValueType.UINT32, value: 3 },
      tensor_count: { type: GGUFValueType.UINT64, value: BigInt(tensors.length) },
      ...entries,
    } as GGUFTypedMetadata;
    const info = describe(tensors);
    const header = await buildGgufHeader(info, metadata, {
      littleEndian: true,
      tensorInfoByteRange: [0, info.size],
      alignment: ALIGNMENT,
    });
    async function* parts(): AsyncGenerator<Buffer> {
      yield Buffer.from(await header.arrayBuffer());
      for (const tensor of tensors) {
        yield await tensor.read();
        yield Buffer.alloc(padding(tensor.bytes));
      }
    }
    await writeFile(target, parts(), { signal });
  } finally {
    await source.close();
  }
}
