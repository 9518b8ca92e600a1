import { existsSync } from "node:fs";
import { parse } from "dotenv";
import { InputError } from "../util/errors.js";
import { readText } from "../util/files.js";
import { parseHeaders } from "./headers.js";
import { PROVIDERS, type Provider } from "./providers.js";
import type { Access } from "./settings.js";

export const keyNameOf = (provider: Provider): string => `${provider.toUpperCase()}_API_KEY`;
/** The variable that the provider's SDK reads extra headers from, one to a line. */
export const headersNameOf = (provider: Provider): string =>
  `${provider.toUpperCase()}_CUSTOM_HEADERS`;

const readDotEnv = async (): Promise<Record<string, string>> =>
  existsSync(".env") ? parse(await readText(".env")) : {};

export const isModelKey = (name: string): boolean =>
  PROVIDERS.some((provider) => [keyNameOf(provider), headersNameOf(provider)].includes(name));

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
  const key = setting(keyNameOf(provider));
  // The error that fetch gives for a bad header value would quote the key.
  if (key && !/^[\x21-\x7e]+$/.test(key)) {
    throw new InputError(
      `${keyNameOf(provider)} holds a space, a curly quote or another character that no key has. Paste it again.`,
    );
  }
  const lines = setting(headersNameOf(provider))?.split(/\s*\n\s*/) ?? [];
  const headers = parseHeaders(lines, headersNameOf(provider));
  return { key, baseUrl: setting(`${provider.toUpperCase()}_BASE_URL`), headers };
}
