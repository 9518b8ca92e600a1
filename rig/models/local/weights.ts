import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { InputError, messageOf, RigFailure } from "../../util/errors.js";
import { prepareFolder, writeAtomically } from "../../util/files.js";
import { packageFile } from "../../util/package.js";
import { isOutOfSpace, WriteError } from "../../util/write-error.js";
import { download, type Job } from "./download.js";
import { convertToGguf } from "./gguf.js";
import { runLlama } from "./llama.js";

/** Apache-2.0. Pinned, so that everyone measures the same weights. */
const DEFAULT_MODEL = {
  name: "SmolLM2-1.7B-Instruct",
  url: "https://huggingface.co/HuggingFaceTB/SmolLM2-1.7B-Instruct/resolve/31b70e2e869a7173562077fd711b654946d38674",
  files: {
    "config.json": "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea",
    "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
    "model.safetensors": "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
  },
};

const QUANTISATION = "Q8_0";
const SMOLLM2_TEMPLATE = packageFile("rig/models/local/smollm2.jinja");

export interface Weights {
  /** What the server calls the model, and so what records call it. */
  name: string;
  file: string;
  /** Replaces the chat template in the file. */
  template?: string;
}

const convert = (folder: string, target: string, job: Job): Promise<void> =>
  writeAtomically(target, async (partial) => {
    const unquantised = `${partial}.bf16`;
    try {
      job.progress("converting to GGUF");
      await convertToGguf(folder, unquantised, job.signal).catch((error) => {
        if (isOutOfSpace(error)) throw new WriteError(target, error, "give --store another folder");
        throw new InputError(
          `Can't convert ${folder}: ${messageOf(error)}\nwirerig converts SmolLM2 only. For another model, pass a GGUF file as --weights.`,
        );
      });
      job.progress(`quantising to ${QUANTISATION}`);
      const { ok, summary } = await runLlama(
        "llama-quantize",
        [unquantised, partial, QUANTISATION],
        job.signal,
      ).ended;
      if (!ok) throw new RigFailure(`llama-quantize ${summary}`);
    } finally {
      await rm(unquantised, { force: true });
    }
  });

export async function defaultWeights(store: string, job: Job): Promise<Weights> {
  const name = `${DEFAULT_MODEL.name}-${QUANTISATION}`;
  const file = join(store, `${name}.gguf`);
  if (!existsSync(file)) {
    const folder = join(store, "download");
    prepareFolder(folder);
    for (const [part, sha256] of Object.entries(DEFAULT_MODEL.files)) {
      await download({ url: `${DEFAULT_MODEL.url}/${part}`, sha256 }, join(folder, part), job);
    }
    await convert(folder, file, job);
    await rm(folder, { recursive: true });
  }
  return { name, file, template: SMOLLM2_TEMPLATE };
}

async function convertedWeights(folder: string, store: string, job: Job): Promise<Weights> {
  const name = `${basename(resolve(folder))}-${QUANTISATION}`;
  // Two folders may share a name, and a folder's weights may be replaced.
  const { size, mtimeMs } = statSync(join(folder, "model.safetensors"));
  const stamp = createHash("sha256")
    .update(`${resolve(folder)} ${size} ${mtimeMs}`)
    .digest("hex");
  const file = join(store, `${name}-${stamp.slice(0, 8)}.gguf`);
  prepareFolder(store);
  if (!existsSync(file)) await convert(folder, file, job);
  return { name, file, template: SMOLLM2_TEMPLATE };
}

/** A GGUF file, a folder that holds one, or a folder of SmolLM2 as Hugging Face has it. */
export async function userWeights(path: string, store: string, job: Job): Promise<Weights> {
  const advice = "Give --weights a GGUF file, or a folder with one or with model.safetensors.";
  if (!existsSync(path)) throw new InputError(`${path} does not exist. ${advice}`);
  if (existsSync(join(path, "model.safetensors"))) return convertedWeights(path, store, job);
  const files = statSync(path).isDirectory()
    ? readdirSync(path).map((name) => join(path, name))
    : [path];
  const [file, ...others] = files.filter((each) => /^[^.].*\.gguf$/i.test(basename(each)));
  if (!file) throw new InputError(`Found no weights in ${path}. ${advice}`);
  if (others.length > 0)
    throw new InputError(`${path} holds several GGUF files. Name one of them.`);
  const name = basename(file).slice(0, -".gguf".length);
  return { name, file, template: /smollm2/i.test(name) ? SMOLLM2_TEMPLATE : undefined };
}
