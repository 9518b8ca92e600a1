// Google's Places API, Text Search (New).
import { z } from "zod";
import { InputError, ProtocolFailure, tryParse } from "../../../rig/index.js";
import type { PlaceSearch } from "./search.js";

const ORIGIN = "https://places.googleapis.com";
/** The fields asked for decide the price. */
const FIELD_MASK = "places.displayName,places.formattedAddress";
const TIMEOUT_MS = 10_000;
const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

/** Outside the range that JSON-RPC keeps for itself. */
const CODES = { auth: 1001, quota: 1002, network: 1003, service: 1004 };

const resultSchema = z.object({
  places: z
    .array(
      z.object({
        displayName: z.object({ text: z.string() }),
        formattedAddress: z.string().default(""),
      }),
    )
    .optional(),
  error: z.undefined().optional(),
});

const errorSchema = z.object({
  error: z.object({ message: z.string(), status: z.string().optional() }),
});

const failure = (reason: keyof typeof CODES, said: string): ProtocolFailure =>
  new ProtocolFailure(`The place search failed (${reason}): ${said}`, CODES[reason], { reason });

/** An expired or unknown key is a 400, as a malformed request is, so only its words tell them apart. */
export function failureFrom(status: number, body: unknown): ProtocolFailure {
  const { message = `HTTP ${status}`, status: name } =
    errorSchema.safeParse(body).data?.error ?? {};
  if (status === 429 || name === "RESOURCE_EXHAUSTED") return failure("quota", message);
  const isAuth = status === 401 || status === 403 || /API key/i.test(message);
  return failure(isAuth ? "auth" : "service", message);
}

function endpointAt(origin: string): URL {
  const url = URL.canParse(origin) ? new URL("/v1/places:searchText", origin) : undefined;
  if (url && (url.protocol === "https:" || LOOPBACK.includes(url.hostname))) return url;
  throw new InputError(
    "WIRERIG_PLACES_URL is sent the key, so it must be an https address, or on loopback.",
  );
}

export function googlePlaces(key: string, origin = ORIGIN): PlaceSearch {
  const url = endpointAt(origin);
  if (!/^[!-~]+$/.test(key))
    throw new InputError(
      "GOOGLE_PLACES_API_KEY holds a space or a character that no key has. Copy it again.",
    );

  async function ask(textQuery: string): Promise<{ status: number; body: unknown }> {
    try {
      const response = await fetch(url, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          "x-goog-api-key": key,
          "x-goog-fieldmask": FIELD_MASK,
        },
        body: JSON.stringify({ textQuery, pageSize: 1 }),
        // A redirect would take the key elsewhere.
        redirect: "error",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      // Some errors quote the key.
      const text = (await response.text()).replaceAll(key, "[key]");
      return { status: response.status, body: tryParse(text) };
    } catch (error) {
      const timedOut = error instanceof Error && error.name === "TimeoutError";
      throw failure(
        "network",
        timedOut ? `no answer in ${TIMEOUT_MS / 1000} s.` : "it could not be reached.",
      );
    }
  }

  return {
    source: "google_places",
    async find(query) {
      const { status, body } = await ask(query);
      if (status !== 200) throw failureFrom(status, body);
      const { data } = resultSchema.safeParse(body);
      // A page from a proxy must not pass for "not found".
      if (!data) throw failure("service", "its answer was not a list of places.");
      const [best] = data.places ?? [];
      return best && { name: best.displayName.text, address: best.formattedAddress };
    },
  };
}
