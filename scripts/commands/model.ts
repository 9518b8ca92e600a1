import type { Command } from "commander";
import type { z } from "zod";
import { text, wholeNumber } from "../../api/options/values.js";
import { requireLlama } from "../../rig/models/local/llama.js";
import { requireFreePort, serveModel } from "../../rig/models/local/serve.js";
import { defaultWeights, userWeights } from "../../rig/models/local/weights.js";
import { RigFailure } from "../../rig/util/errors.js";
import { addFlags } from "../flags/add.js";
import { abortOnInterrupt } from "../terminal/interrupt.js";
import { log, print } from "../terminal/output.js";
import { stdoutLost } from "../terminal/streams.js";

const shape = {
  weights: text.optional(),
  store: text.default(".wirerig/models"),
  port: wholeNumber(1, 65535).default(8080),
};

async function model(extra: string[], flags: z.output<z.ZodObject<typeof shape>>): Promise<void> {
  const { weights: path, store, port } = flags;
  const signal = abortOnInterrupt();
  const job = { signal, progress: (message: string) => log(`model: ${message}`) };
  await requireLlama(signal);
  await requireFreePort(port);
  const weights = path ? await userWeights(path, store, job) : await defaultWeights(store, job);
  job.progress(`loading ${weights.file}`);
  const { url, server } = await serveModel(weights, port, extra, signal);
  stdoutLost.addEventListener("abort", () => void server.stop());
  log("Serving until Ctrl-C. Give another command these flags:");
  print(`--model ${weights.name} --base-url ${url}\n`);
  const { summary } = await server.ended;
  if (!stdoutLost.aborted) throw new RigFailure(`llama-server ${summary}`);
}

const FLAGS = {
  "--weights <path>": "a GGUF file, or a folder (default: download SmolLM2-1.7B-Instruct)",
  "--store <dir>": "where converted weights are kept",
  "--port <n>": "the port on 127.0.0.1",
};

export function define(command: Command): void {
  addFlags(command, shape, FLAGS)
    .description("Serve a small tool-calling model on loopback, with llama.cpp")
    .argument("[llama-args...]", "more flags for llama-server, after --")
    .action(model);
}
