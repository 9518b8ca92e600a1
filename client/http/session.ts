import type { Tap } from "../wire/tap.js";
import type { Fetch } from "./tapped-fetch.js";

const SESSION = "mcp-session-id";
const INITIALIZED = JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" });

function inSession(init: RequestInit | undefined, id: string | undefined): RequestInit {
  const headers = new Headers(init?.headers);
  if (id !== undefined) headers.set(SESSION, id);
  return { ...init, headers };
}

/** MCP says 404. Servers that follow the SDK's examples say 400. */
async function saysExpired(response: Response): Promise<boolean> {
  if (response.status === 404) return true;
  return response.status === 400 && /session/i.test(await response.clone().text());
}

/**
 * Starts a new session when the server has forgotten this one, as MCP tells a client to and the
 * SDK's doesn't. The refused request never ran, so it is sent again, once.
 */
export function renewingSessions(send: Fetch, tap: Tap): Fetch {
  let handshake: RequestInit | undefined;
  let session: string | undefined;
  let renewal: Promise<void> | undefined;

  async function renew(url: string | URL, refused: RequestInit): Promise<void> {
    const opened = await send(url, handshake);
    await opened.text();
    const id = opened.headers.get(SESSION);
    if (!opened.ok || !id) return;
    await (await send(url, { ...inSession(refused, id), body: INITIALIZED })).text();
    session = id;
  }

  return async (url, init) => {
    const used = session;
    const response = await send(url, inSession(init, used));
    if (used === undefined) {
      // Only the reply to `initialize` opens a session.
      session = response.headers.get(SESSION) ?? session;
      if (session !== undefined) handshake ??= init;
      return response;
    }
    if (init?.method !== "POST" || !(await saysExpired(response))) return response;
    // Of the requests that were refused together, the first renews the session for them all.
    if (used === session && !renewal) {
      tap.incident("session_expired", `HTTP ${response.status}`);
      renewal = renew(url, init).finally(() => {
        renewal = undefined;
      });
    }
    await renewal;
    if (used === session) return response;
    await response.body?.cancel();
    return send(url, inSession(init, session));
  };
}
