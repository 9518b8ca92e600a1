import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gguf } from "@huggingface/gguf";
import { describe, expect, onTestFinished, test } from "vitest";
import { download } from "../../../../rig/models/local/download.js";
import { convertToGguf } from "../../../../rig/models/local/gguf.js";
import { requireFreePort } from "../../../../rig/models/local/serve.js";
import { userWeights } from "../../../../rig/models/local/weights.js";
import { cli, tempFolder } from "../../../support/cli.js";
import { never } from "../../../support/rig.js";

const job = { signal: never, progress() {} };

function folderWith(files) {
  const folder = tempFolder();
  for (const [name, data] of Object.entries(files)) writeFileSync(join(folder, name), data);
  return folder;
}

function tinyModel(changes = {}) {
  const header = Buffer.from(
    JSON.stringify({
      "model.norm.weight": { dtype: "BF16", shape: [2], data_offsets: [0, 4] },
      "model.layers.0.self_attn.q_proj.weight": {
        dtype: "BF16",
        shape: [8, 1],
        data_offsets: [4, 20],
      },
    }),
  );
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  // 1.0 and -2.5 as bfloat16, then a matrix whose rows hold their own numbers.
  const data = Buffer.from(Uint16Array.of(0x3f80, 0xc020, 0, 1, 2, 3, 4, 5, 6, 7).buffer);
  const config = {
    ...{ model_type: "llama", vocab_size: 49152, num_hidden_layers: 1, hidden_size: 8 },
    ...{ intermediate_size: 8, max_position_embeddings: 16, rms_norm_eps: 0.5, rope_theta: 100 },
    ...{ num_attention_heads: 2, num_key_value_heads: 2, bos_token_id: 0, eos_token_id: 0 },
    ...changes,
  };
  const tokenizer = {
    added_tokens: [{ id: 0 }],
    model: { vocab: { b: 1, "<s>": 0, 7: 2 }, merges: [] },
  };
  return {
    "model.safetensors": Buffer.concat([length, header, data]),
    "config.json": JSON.stringify(config),
    "tokenizer.json": JSON.stringify(tokenizer),
  };
}

test("conversion widens norms, interleaves each head's rows and orders tokens by id", async () => {
  const folder = folderWith(tinyModel());
  const file = join(folder, "out.gguf");
  await convertToGguf(folder, file);
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(file, { allowLocalFile: true });
  expect(metadata).toMatchObject({
    "llama.rope.dimension_count": 4,
    "tokenizer.ggml.tokens": ["<s>", "b", "7"],
    "tokenizer.ggml.token_type": [3, 1, 1],
  });
  expect(tensorInfos).toMatchObject([
    { name: "output_norm.weight", shape: [2n], offset: 0n },
    { name: "blk.0.attn_q.weight", shape: [1n, 8n], offset: 32n },
  ]);
  const { buffer } = Uint8Array.from(readFileSync(file).subarray(Number(tensorDataOffset)));
  expect([...new Float32Array(buffer, 0, 2)]).toEqual([1, -2.5]);
  expect([...new Uint16Array(buffer, 32, 8)]).toEqual([0, 2, 1, 3, 4, 6, 5, 7]);
});

describe("--weights", () => {
  const choose = (files) => userWeights(folderWith(files), tempFolder(), job);

  test("finds the one GGUF file in a folder, and keeps its own template", async () => {
    expect(await choose({ "Qwen.GGUF": "", "._Qwen.GGUF": "", "notes.txt": "" })).toMatchObject({
      name: "Qwen",
      template: undefined,
    });
  });

  const cut = tinyModel()["model.safetensors"].subarray(0, -4);
  const pointer = "version https://git-lfs.github.com/spec/v1\n";
  test.each([
    [{}, /Found no weights/],
    [{ "a.gguf": "", "b.gguf": "" }, /several GGUF files/],
    [tinyModel({ model_type: "qwen3" }), /model_type.*pass a GGUF file/s],
    [{ ...tinyModel(), "model.safetensors": cut }, /cut short/],
    [{ ...tinyModel(), "model.safetensors": pointer }, /Git LFS pointer/],
  ])("names what is wrong with folder %#", async (files, message) => {
    await expect(choose(files)).rejects.toThrow(message);
  });
});

async function serve(body) {
  const server = createServer((_, response) => response.end(body)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

test("a download is kept only if it has the expected hash", async () => {
  const url = `http://127.0.0.1:${await serve("weights")}/file`;
  const folder = tempFolder();
  await expect(download({ url, sha256: "0" }, join(folder, "bad"), job)).rejects.toThrow("SHA-256");
  const sha256 = createHash("sha256").update("weights").digest("hex");
  await download({ url, sha256 }, join(folder, "good"), job);
  expect(readdirSync(folder)).toEqual(["good"]);
});

test("a port that is taken is refused", async () => {
  await expect(requireFreePort(await serve(""))).rejects.toThrow("Give --port another");
});

test("without llama-server the command says how to get it, and downloads nothing", async () => {
  const { code, stderr, cwd } = await cli(["model"], { env: { PATH: tempFolder() } });
  expect([code, readdirSync(cwd)]).toEqual([1, []]);
  expect(stderr).toContain("Install llama.cpp");
});
