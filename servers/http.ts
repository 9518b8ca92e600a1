import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { InputError, messageOf } from "../rig/util/errors.js";
import type { Host } from "./types.js";

const HOST = "127.0.0.1";
const LOOPBACK = String.raw`(localhost|127\.0\.0\.1|\[::1\])(:\d+)?`;
const LOOPBACK_HOST = new RegExp(`^${LOOPBACK}$`, "i");
const LOOPBACK_ORIGIN = new RegExp(`^https?://${LOOPBACK}$`, "i");

/** A web page can reach loopback, under its own origin or, by DNS rebinding, its own host name. */
function refusalOf({ headers }: Request): string | undefined {
  if (!LOOPBACK_HOST.test(headers.get("host") ?? "")) return "The Host header must name loopback";
  const origin = headers.get("origin");
  return origin === null || LOOPBACK_ORIGIN.test(origin)
    ? undefined
    : "The Origin must be on loopback";
}

/** Serves Streamable HTTP on loopback, and gives its URL. Port 0 is any free one. */
export async function serveOnHttp(host: Host, port: number): Promise<string> {
  const handle = await host.http();
  const fetch = (request: Request): Response | Promise<Response> => {
    const message = refusalOf(request);
    if (!message) return handle(request);
    return Response.json(
      { jsonrpc: "2.0", id: null, error: { code: -32000, message } },
      { status: 403 },
    );
  };
  const server = serve({ fetch, hostname: HOST, port });
  await once(server, "listening").catch((error) => {
    throw new InputError(`Can't use port ${port} (${messageOf(error)}). Give --http another.`);
  });
  return `http://${HOST}:${(server.address() as AddressInfo).port}/mcp`;
}
