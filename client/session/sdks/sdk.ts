import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Item } from "../../../rig/core/path.js";
import type { HttpTransportClass } from "../../http/link.js";
import type { SimulatedPerson } from "../person.js";

export const MODERN_REVISION = "2026-07-28";
export const REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", MODERN_REVISION];

export interface RequestOptions {
  timeout: number;
  resetTimeoutOnProgress?: boolean;
  onprogress?: () => void;
}

type CallParams = { name: string; arguments: Record<string, unknown> };

/** What the rig needs of an SDK's `Client`. Both SDKs have these members. */
export interface SdkClient {
  onerror?: (error: Error) => void;
  connect(transport: Transport, options: RequestOptions): Promise<void>;
  getServerVersion(): Item | undefined;
  getServerCapabilities(): Item | undefined;
  getInstructions(): string | undefined;
}

/** One of the two client SDKs. */
export interface Sdk {
  package: string;
  httpTransport(sse: boolean): Promise<HttpTransportClass>;
  /** With `person`, the client says that it can elicit. */
  open(person?: SimulatedPerson): {
    client: SdkClient;
    list(method: string, params: Item, options: RequestOptions): Promise<unknown>;
    /** Sends the arguments as they are, and holds the result to no output schema. */
    call(params: CallParams, options: RequestOptions, inputSchema: unknown): Promise<Item>;
  };
}
