import type { Access } from "../settings.js";

export function optionsFor({ key, headers }: Access) {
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

/** What the rig needs of a provider's SDK. */
export interface SdkClient {
  address: string;
  /** For a 404. */
  addressAdvice: string;
  /** The SDK's class for a request that got no reply. */
  ConnectionError: new (
    ...args: never[]
  ) => Error;
  /** Sends a body that `encodeRequest` gave. Rejects with the SDK's own errors. */
  post(body: object, signal: AbortSignal): Promise<unknown>;
}

export type CreateClient<Client = SdkClient> = (
  options: ReturnType<typeof optionsFor>,
  baseUrl: string | undefined,
) => Client;
