import { existsSync } from "node:fs";
import { InputError } from "../util/errors.js";
import { isLoopback } from "../util/loopback.js";
import { parseHeaders } from "./headers.js";
import { secretsOf } from "./http/redact.js";
import { isDistinctive, keyNameOf, readAccess } from "./key.js";
import { dialectOf, type Provider } from "./providers.js";
import { SCRIPTED } from "./scripted.js";
import type { Access, OnNotice } from "./settings.js";

/** The address goes into records and messages, so it must not be able to hold a secret. */
function parseAddress(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search)) {
    return url;
  }
  throw new InputError(
    "The base URL must look like http://127.0.0.1:8080, with no user name, password or query. Put a key in ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY.",
  );
}

export async function accessAt(
  address: string,
  key: string | undefined,
  provider: Provider = "anthropic",
  headers: Access["headers"] = {},
  warn: OnNotice = () => {},
): Promise<Access> {
  const { origin, pathname, protocol, hostname } = parseAddress(address);
  const baseUrl = origin + (await dialectOf(provider)).basePath(pathname);
  const hasHeaders = Object.keys(headers).length > 0;
  if (protocol === "https:" || isLoopback({ hostname }))
    return { key, baseUrl, ...(hasHeaders && { headers }) };
  if (key)
    warn(`The key is not sent to ${origin}, as it would cross the network unencrypted. Use https.`);
  if (hasHeaders) {
    warn(
      `The model's headers are not sent to ${origin}, as they would cross the network unencrypted. Use https.`,
    );
  }
  return { baseUrl };
}

export interface AccessOptions {
  provider?: Provider;
  baseUrl?: string;
  modelHeader?: string[];
}

async function givenAccess({ provider, modelHeader = [] }: AccessOptions): Promise<Access> {
  const { headers, ...rest } = await readAccess(provider);
  return { ...rest, headers: { ...headers, ...parseHeaders(modelHeader, "--model-header") } };
}

/** Undefined when there is neither a key nor a --base-url. */
export async function findAccess(
  options: AccessOptions,
  warn: OnNotice,
): Promise<Access | undefined> {
  const { key, baseUrl, headers } = await givenAccess(options);
  if (!key && !options.baseUrl) return undefined;
  const address = options.baseUrl ?? baseUrl;
  return address ? accessAt(address, key, options.provider, headers, warn) : { key, headers };
}

/** The address that a record holds for its model. Drift compares it with the one that it would ask. */
export const endpointOf = async (provider: Provider, access?: Access): Promise<string> =>
  access?.baseUrl ?? (await dialectOf(provider)).origin;

/** The values of the model's headers that no server and no --reset command may be given. */
export async function headerSecrets(options: AccessOptions): Promise<string[]> {
  const { headers } = await givenAccess(options);
  return secretsOf({ headers })
    .map(([value]) => value)
    .filter(isDistinctive);
}

export function noAccess(provider: Provider, canBeScripted: boolean): InputError {
  const name = keyNameOf(provider);
  const unread = existsSync(".env") ? " (.env has no such line, read as UTF-8)" : "";
  const local =
    "  - serve a local model with `wirerig model` (in a clone, `npm run model`), and pass its address as --base-url";
  return new InputError(
    [
      `No API key: ${name} is not set${unread}. The ways on:`,
      `  - put ${name}=... in .env or the environment`,
      ...(provider === "gemini" ? [] : [local]),
      ...(canBeScripted ? [`  - pass --model ${SCRIPTED}, a free program in a model's place`] : []),
    ].join("\n"),
  );
}
