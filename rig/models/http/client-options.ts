import { type Access, headersNameOf, type Provider } from "../key.js";

function optionsFor({ key, headers }: Access) {
  return {
    // Without a key of ours the SDK would look for other credentials to send.
    apiKey: key ?? "none",
    defaultHeaders: headers,
    // Node's fetch waits no longer than this for a reply to begin.
    timeout: 300_000,
    maxRetries: 0,
    // A redirect would take the key and the headers to an address that nobody checked.
    fetchOptions: { redirect: "manual" },
    // Its log goes to stdout, which is for results.
    logLevel: "off",
  } as const;
}

/** Builds an SDK's client that sends what is in `access`, and nothing from the environment. */
export function buildClient<Client>(
  provider: Provider,
  access: Access,
  build: (options: ReturnType<typeof optionsFor>) => Client,
): Client {
  // Both SDKs would add this variable's headers for any address, and have no option against it.
  const name = headersNameOf(provider);
  const value = process.env[name];
  delete process.env[name];
  try {
    return build(optionsFor(access));
  } finally {
    if (value !== undefined) process.env[name] = value;
  }
}
