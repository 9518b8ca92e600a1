// The calls that a user names, on the command line or in a file.
import { z } from "zod";
import { logEntryOf } from "../records/frame-log.js";
import type { NamedValue } from "../secrets/classify.js";
import type { Secret } from "../secrets/conceal.js";
import { restorer } from "../secrets/stored.js";
import { groupBy } from "../util/collections.js";
import { InputError } from "../util/errors.js";
import { parseInput, readText } from "../util/files.js";
import { canonicalJson, isRecord, tryParse } from "../util/json.js";
import { lostNumbers } from "../util/json-numbers.js";
import { parseJsonc } from "../util/jsonc.js";
import { peek } from "../util/jsonrpc.js";
import type { PlannedCall } from "./format.js";

const input = z.record(z.string(), z.unknown(), "expected an object of arguments").optional();
const name = z.string().min(1).optional();

/** In the probe's own words, or in MCP's. A misspelt key must not become a call with no input. */
const entrySchema = z
  .strictObject({ tool: name, name, input, arguments: input, label: z.string().optional() })
  .refine((entry) => (entry.tool === undefined) !== (entry.name === undefined), 'give one "tool"')
  .refine((entry) => !(entry.input && entry.arguments), 'give "input" or "arguments", not both');

function parseExactly(text: string, where: string, line?: number): unknown {
  const value = parseJsonc(text, where, line);
  const [lost] = lostNumbers(text);
  if (lost)
    throw new InputError(
      `${where}: ${lost} would be sent as ${Number(lost)}, as by any JavaScript client. Put it in quotes.`,
    );
  return value;
}

function toCall(value: unknown, where: string): PlannedCall {
  const entry = parseInput(
    entrySchema,
    value,
    `${where} must look like {"tool": "NAME", "input": {}}`,
  );
  return {
    ...(entry.label && { label: entry.label }),
    tool: entry.tool ?? entry.name ?? "",
    input: entry.input ?? entry.arguments ?? {},
  };
}

/** Reads `TOOL={json}`, or `TOOL` for a call with no arguments. */
export function parseCall(text: string, where = "--call", line?: number): PlannedCall {
  const [, tool = "", json = "{}"] = /^([^={]*)(?:=(.*))?$/s.exec(text) ?? [];
  const example = `Write it as 'TOOL={"key": "value"}'`;
  const at = line === undefined ? where : `${where}, line ${line},`;
  // A stray line of a file must not be taken for a tool with no arguments.
  const stray = line !== undefined && !text.includes("=") && !/^[\w./-]+$/.test(text);
  if (stray || tool.trim() === "") throw new InputError(`${at} names no tool. ${example}.`);
  const value = parseExactly(json, line === undefined ? `The input of ${tool}` : where, line);
  if (!isRecord(value))
    throw new InputError(`${at} gives ${tool} an input that is not a JSON object. ${example}.`);
  return { tool: tool.trim(), input: value };
}

const isCallLine = (line: string): boolean => /^[^={["]+=/.test(line) || isRecord(tryParse(line));

/** Each `tools/call` that the client sent, once however often it was repeated. */
function callsInLog(
  lines: { line: string; number: number }[],
  file: string,
  given: NamedValue[],
  putBack: Secret[],
): PlannedCall[] {
  const calls = lines.flatMap(({ line, number }) => {
    const { from, text: stored = "", secrets } = logEntryOf(line) ?? {};
    if (from !== "client" || !stored.includes("tools")) return [];
    const { send, missing, secrets: values } = restorer(secrets, given);
    putBack.push(...values.filter(([, value]) => !putBack.some(([, other]) => other === value)));
    const text = send(stored);
    const { method, params } = peek(text);
    const [secret] = missing;
    if (secret !== undefined && /tools\\?\/call/.test(text))
      throw new InputError(
        `${file}, line ${number}, holds the secret ${secret} by name alone. Give a server its value, as with --env ${secret}.`,
      );
    if (method !== "tools/call") return [];
    parseExactly(text, file, number);
    return toCall(
      { name: params?.name, arguments: params?.arguments ?? {} },
      `${file}, line ${number},`,
    );
  });
  if (calls.length === 0)
    throw new InputError(
      `${file} is a proxy's log with no tools/call in it. Have the client call a tool.`,
    );
  return groupBy(calls, canonicalJson).map(([first]) => first);
}

/** A JSON list of calls, a proxy's log, or one call to a line: as JSON, or as `--call` takes it. `putBack` gains each secret that a log concealed. */
export async function readCalls(
  file: string,
  given: NamedValue[],
  putBack: Secret[],
): Promise<PlannedCall[]> {
  const text = await readText(file);
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ line: line.trim(), number: index + 1 }))
    .filter(({ line }) => line !== "" && !/^(#|\/\/)/.test(line));
  const [first] = lines;
  if (first && logEntryOf(first.line)) return callsInLog(lines, file, given, putBack);
  const oneToALine =
    lines.some(({ line }) => isCallLine(line)) &&
    !/^(\[|\/\*|\{$|\{\s*"calls")/.test(first?.line ?? "");
  let calls: PlannedCall[] = [];
  if (oneToALine) {
    calls = lines.map(({ line, number }) =>
      line.startsWith("{")
        ? toCall(parseExactly(line, file, number), `${file}, line ${number},`)
        : parseCall(line, file, number),
    );
  } else if (first) {
    const value = parseExactly(text, file);
    const entries = [isRecord(value) && "calls" in value ? value.calls : value].flat();
    calls = entries.map((entry, index) => toCall(entry, `${file}, call ${index + 1},`));
  }
  if (calls.length === 0)
    throw new InputError(
      `${file} has no calls. Write one to a line, as {"tool": "NAME", "input": {}}.`,
    );
  return calls;
}
