import type { Dialect } from "../dialect.js";
import { decodeReply } from "./decode.js";
import { encodeRequest } from "./encode.js";

/** OpenAI's Chat Completions, which most other servers speak too. */
export const dialect: Dialect = {
  origin: "https://api.openai.com",
  // As its SDK 6.49 lists them.
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],
  // The SDK doesn't add /v1.
  basePath: (path) => path.replace(/(\/chat\/completions)?\/*$/, "") || "/v1",
  encodeRequest,
  decodeReply,
  loadClient: async () => (await import("./client.js")).createClient,
};
