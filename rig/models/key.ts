import { existsSync } from "node:fs";
import { parse } from "dotenv";
import { InputError } from "../util/errors.js";
import { readText } from "../util/files.js";
import { parseHeaders } from "./headers.js";
import type { Provider } from "./providers.js";
import type { Access } from "./settings.js";

interface Variables {
  /** The first that is set counts. */
  keys: [string, ...string[]];
  baseUrl: string;
  headers: string;
}

const variablesOf = (prefix: string): Variables => ({
  keys: [`${prefix}_API_KEY`],
  baseUrl: `${prefix}_BASE_URL`,
  headers: `${prefix}_CUSTOM_HEADERS`,
});

const VARIABLES: Record<Provider, Variables> = {
  anthropic: variablesOf("ANTHROPIC"),
  openai: variablesOf("OPENAI"),
  responses: variablesOf("OPENAI"),
  gemini: {
    keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    baseUrl: "GOOGLE_GEMINI_BASE_URL",
    headers: "GEMINI_CUSTOM_HEADERS",
  },
};

export const keyNameOf = (provider: Provider): string => VARIABLES[provider].keys[0];
/** The variable that holds extra headers, one to a line. */
export const headersNameOf = (provider: Provider): string => VARIABLES[provider].headers;

export const readDotEnv = async (file = ".env"): Promise<Record<string, string>> =>
  existsSync(file) ? parse(await readText(file)) : {};

/** Google's keys are not among these: they serve its other APIs too, so a suite's tools may need them. */
export const isModelKey = (name: string): boolean =>
  [VARIABLES.anthropic, VARIABLES.openai].some(({ keys }) => keys.includes(name)) ||
  Object.values(VARIABLES).some(({ headers }) => headers === name);

const adopted = new Map<string, string>();

/** Sets those of a suite's variables that only ./.env has. What an earlier .env gave doesn't count. */
export async function adoptFromDotEnv(names: string[]): Promise<void> {
  const file = await readDotEnv();
  for (const name of names) {
    if (process.env[name] === adopted.get(name)) delete process.env[name];
    adopted.delete(name);
    if (process.env[name] || !file[name] || isModelKey(name)) continue;
    process.env[name] = file[name];
    adopted.set(name, file[name]);
  }
}

/**
 * Finds the key, the API's address and extra headers in the environment, then in ./.env. The key
 * never enters `process.env`, where a child process could inherit it.
 */
export async function readAccess(provider: Provider = "anthropic"): Promise<Access> {
  const file = await readDotEnv();
  const setting = (name: string): string | undefined =>
    process.env[name]?.trim() || file[name]?.trim() || undefined;
  const keyName = VARIABLES[provider].keys.find(setting);
  const key = keyName && setting(keyName);
  // The error that fetch gives for a bad header value would quote the key.
  if (key && !/^[\x21-\x7e]+$/.test(key)) {
    throw new InputError(
      `${keyName} holds a space, a curly quote or another character that no key has. Paste it again.`,
    );
  }
  const lines = setting(headersNameOf(provider))?.split(/\s*\n\s*/) ?? [];
  const headers = parseHeaders(lines, headersNameOf(provider));
  return { key, baseUrl: setting(VARIABLES[provider].baseUrl), headers };
}

/** A shorter key or header is a placeholder, such as "x" for a local server, and would be found in any text. */
export const isDistinctive = (key: string | undefined): key is string => (key?.length ?? 0) >= 12;

/** A local server takes any key, and a placeholder such as "local" or "x" is part of many a PATH. */
const holds = (value: string, key: string): boolean =>
  key.length < 8 ? value.split(/\s/).includes(key) : value.includes(key);

/** The environment for a shell command of the user's, less each variable that holds one of the model's `keys`. */
export const envWithout = (keys: (string | undefined)[]): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name, value = ""]) =>
        !name.startsWith("ANTHROPIC_") && !keys.some((key) => key && holds(value, key)),
    ),
  );
