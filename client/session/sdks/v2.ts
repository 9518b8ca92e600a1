import { Client, StreamableHTTPClientTransport, type Tool } from "@modelcontextprotocol/client";
import { z } from "zod";
import { RIG_VERSION } from "../../../rig/util/package.js";
import type { HttpTransportClass } from "../../http/link.js";
import { MODERN_REVISION, type Sdk, type SdkClient } from "./sdk.js";

/** For 2026-07-28. The client itself retries a call that answers `input_required`. */
export const sdk: Sdk = {
  package: "@modelcontextprotocol/client",
  httpTransport: async () => StreamableHTTPClientTransport as HttpTransportClass,
  open(person) {
    const client = new Client(
      { name: "wirerig", version: RIG_VERSION },
      {
        versionNegotiation: { mode: { pin: MODERN_REVISION } },
        ...(person && { capabilities: { elicitation: { form: {} } } }),
      },
    );
    if (person) client.setRequestHandler("elicitation/create", person.elicit);
    return {
      client: client as SdkClient,
      list: (method, params, options) => client.request({ method, params }, z.unknown(), options),
      call(params, options, inputSchema = { type: "object" }) {
        // The schema says which arguments must be repeated in HTTP headers.
        const toolDefinition = { name: params.name, inputSchema } as Tool;
        return client.callTool(params, { ...options, toolDefinition });
      },
    };
  },
};
