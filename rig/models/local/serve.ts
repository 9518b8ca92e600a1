import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, messageOf, RigFailure } from "../../util/errors.js";
import type { Child } from "../../util/processes/child.js";
import { endpointCounter } from "../messages/counter.js";
import { runLlama } from "./llama.js";
import type { Weights } from "./weights.js";

const HOST = "127.0.0.1";

/** The sampling that SmolLM2's model card suggests, and its whole context in one slot. */
const SETTINGS = "--jinja --ctx-size 8192 --parallel 1 --temp 0.2 --top-p 0.9".split(" ");

/** Otherwise whatever holds the port would be taken for the model. */
export async function requireFreePort(port: number): Promise<void> {
  const listener = createServer().listen(port, HOST);
  try {
    await once(listener, "listening");
  } catch (error) {
    throw new InputError(`Can't use port ${port} (${messageOf(error)}). Give --port another.`);
  }
  await once(listener.close(), "close");
}

async function untilHealthy(server: Child, url: string, signal: AbortSignal): Promise<void> {
  for (;;) {
    const exit = await Promise.race([server.ended, sleep(250, undefined, { signal })]);
    if (exit) throw new RigFailure(`llama-server ${exit.summary}`);
    const health = await fetch(`${url}/health`, { signal }).catch(() => undefined);
    if (health?.ok) return;
  }
}

/** Many chat templates drop tools without a word, and every path would then look the same. */
async function requireTools(name: string, baseUrl: string, signal: AbortSignal): Promise<void> {
  const counter = await endpointCounter(name, { baseUrl }, signal);
  const tool = {
    name: "ping",
    description: "Ping.",
    input_schema: { type: "object", properties: {} },
  };
  if ((await counter.count([tool])) > 0) return;
  throw new RigFailure(
    `The chat template of ${name} leaves tools out, so the model would never see them. Choose a tool-calling model, or add "-- --chat-template-file FILE".`,
  );
}

/** Resolves once the model answers on loopback. `extra` goes to llama-server last, so it wins. */
export async function serveModel(
  { name, file, template }: Weights,
  port: number,
  extra: string[],
  signal: AbortSignal,
): Promise<{ url: string; server: Child }> {
  const url = `http://${HOST}:${port}`;
  const args = [
    ...["--model", file, "--alias", name, "--host", HOST, "--port", String(port), ...SETTINGS],
    ...(template ? ["--chat-template-file", template] : []),
    ...extra,
  ];
  const server = runLlama("llama-server", args, signal);
  try {
    await untilHealthy(server, url, signal);
    await requireTools(name, url, signal);
  } catch (error) {
    await server.stop();
    throw error;
  }
  return { url, server };
}
