import { z } from "zod";
import { envWithout, isDistinctive } from "../../rig/models/key.js";
import type { Secret } from "../../rig/secrets/conceal.js";
import { RigFailure } from "../../rig/util/errors.js";
import { tryParse } from "../../rig/util/json.js";
import { startChild } from "../../rig/util/processes/child.js";
import { HEADER_NAME, HEADER_VALUE } from "../targets/url.js";

const LIMIT_MS = 30_000;
const MOST_BYTES = 64 * 1024;

function headerOf(line: string): Secret {
  const [, name = "", value = ""] = /^([^:]*):(.*)$/s.exec(line) ?? [];
  return [name.trim(), value.trim()];
}

/** Reads `Name: value` lines, or one JSON object. An error quotes none of it. */
export function parseHeaders(output: string): Secret[] {
  const object = z.record(z.string(), z.string()).safeParse(tryParse(output)).data;
  const lines = object
    ? Object.entries(object).map((pair) => pair.join(":"))
    : output.split(/\r?\n/);
  const headers = lines.flatMap((line, index): Secret[] => {
    if (!line.trim()) return [];
    const [name, value] = headerOf(line);
    const where = `${object ? "field" : "line"} ${index + 1} of the header command's output`;
    if (!HEADER_NAME.test(name) || value.startsWith("//"))
      throw new RigFailure(`${where} is not "Name: value", as in "Authorization: Bearer TOKEN"`);
    // It is what `echo "Authorization: Bearer $(get-token)"` prints when get-token fails.
    if (/^(bearer|basic|token)?$/i.test(value)) throw new RigFailure(`${where} has no value`);
    if (!HEADER_VALUE.test(value))
      throw new RigFailure(`${where} has a character that HTTP can't carry`);
    return [[name, value]];
  });
  if (headers.length === 0) throw new RigFailure("the header command printed nothing");
  return headers;
}

/** Neither of its streams is ever shown, since there is no telling which words in them are secrets. */
export async function runHeaderCommand(
  line: string,
  modelKeys: (string | undefined)[],
  signal?: AbortSignal,
  limitMs = LIMIT_MS,
): Promise<Secret[]> {
  signal?.throwIfAborted();
  const child = startChild({ command: line, args: [], shell: true }, envWithout(modelKeys));
  let stopped: { why: string; done: Promise<void> } | undefined;
  const stop = (why: string): void => {
    stopped ??= { why, done: child.stop() };
  };
  const interrupt = (): void => stop("was interrupted");
  const timer = setTimeout(stop, limitMs, `did not end in ${limitMs / 1000} s`);
  signal?.addEventListener("abort", interrupt);
  const chunks: Buffer[] = [];
  let bytes = 0;
  child.stdout.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MOST_BYTES) stop(`printed more than ${MOST_BYTES / 1024} KiB`);
    else chunks.push(chunk);
  });
  child.stdin.end();
  const { ok, status } = await child.ended;
  clearTimeout(timer);
  signal?.removeEventListener("abort", interrupt);
  await stopped?.done;
  if (stopped || !ok)
    throw new RigFailure(`the header command ${stopped?.why ?? `exited with code ${status}`}`);
  const headers = parseHeaders(new TextDecoder().decode(Buffer.concat(chunks)));
  if (holdsKey(JSON.stringify(headers), modelKeys))
    throw new RigFailure("the header command printed the model's key, which no server may have");
  return headers;
}

const holdsKey = (text: string, keys: (string | undefined)[]): boolean =>
  keys.some((key) => isDistinctive(key) && text.includes(key));
