import type { ModelReply, ModelRequest } from "../core/model.js";
import type { CreateClient } from "./http/sdk.js";
import type { ModelSettings } from "./settings.js";

/** One model API's wire format. Only `loadClient` loads an SDK. */
export interface Dialect {
  /** Where the provider's own API is. */
  origin: string;
  /** The words that it takes for an effort. */
  efforts: string[];
  /** The path of a base URL as the client needs it. Servers print their address in several ways. */
  basePath(path: string): string;
  /** Our request, as the body that the API takes. */
  encodeRequest(request: ModelRequest, settings: ModelSettings): object;
  /** The body that answered `request`, as our reply. Throws if it is no reply in this format. */
  decodeReply(body: unknown, request: ModelRequest, settings: ModelSettings): ModelReply;
  loadClient(): Promise<CreateClient>;
}
