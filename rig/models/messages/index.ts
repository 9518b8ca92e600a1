import type { Dialect } from "../dialect.js";
import { decodeReply } from "./decode.js";
import { encodeRequest } from "./encode.js";

/** Anthropic's Messages API. */
export const dialect: Dialect = {
  origin: "https://api.anthropic.com",
  // As its SDK 1.25 lists them.
  efforts: ["low", "medium", "high", "xhigh", "max"],
  // The SDK adds /v1 itself.
  basePath: (path) => path.replace(/(\/v1)?\/*$/, ""),
  encodeRequest,
  decodeReply,
  loadClient: async () => (await import("./client.js")).createClient,
};
