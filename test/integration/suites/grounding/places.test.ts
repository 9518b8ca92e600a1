import { expect, test } from "vitest";
import {
  connect,
  googleError,
  lookUpPlace,
  PLACES_KEY,
  startPlacesServer,
} from "../../../support/grounding.js";

const place = (name, formattedAddress) => ({
  id: `id-${name}`,
  displayName: { text: name, languageCode: "en" },
  formattedAddress,
});

test("a search is one POST with the key in a header, and its first place is the match", async () => {
  const bodies = {
    'Évora "old town"': { places: [place("Évora", "Évora, Portugal"), place("Inn", "1 Road")] },
    "no address": { places: [place("Pacific Ocean")] },
    // Google leaves an empty list out. Kotor is in the bundled list, which must not step in.
    Kotor: {},
    "empty list": { places: [] },
  };
  const places = await startPlacesServer((query) => ({ body: bodies[query] }));
  const client = await connect(["server:raw"], places.env);
  // Listing first makes the client check each result against the output schema.
  expect(JSON.stringify(await client.listTools())).not.toContain(PLACES_KEY);

  const results = [];
  for (const query of Object.keys(bodies)) results.push(await lookUpPlace(client, query));
  const source = "google_places";
  expect(results.filter(({ isError }) => isError)).toEqual([]);
  expect(results.map(({ structuredContent }) => structuredContent)).toEqual([
    { found: true, name: "Évora", address: "Évora, Portugal", source },
    expect.objectContaining({ found: true, name: "Pacific Ocean", source }),
    { found: false, source },
    { found: false, source },
  ]);

  expect(await lookUpPlace(client, "")).toMatchObject({ isError: true });
  expect(places.requests).toHaveLength(4);
  const [{ method, url, headers, body }] = places.requests;
  expect([method, url]).toEqual(["POST", "/v1/places:searchText"]);
  expect(headers).toMatchObject({
    "content-type": "application/json",
    "x-goog-api-key": PLACES_KEY,
  });
  expect(headers["x-goog-fieldmask"]).toBe("places.displayName,places.formattedAddress");
  expect(body).toEqual({ textQuery: 'Évora "old town"', pageSize: 1 });
});

test("each failure is a JSON-RPC error with its code, never a verdict, and never holds the key", async () => {
  const elsewhere = await startPlacesServer(() => ({ body: {} }));
  const invalid = (message, reason) => googleError(400, "INVALID_ARGUMENT", message, reason);
  const cases = {
    expired: [1001, invalid("API key expired. Please renew the API key.", "API_KEY_INVALID")],
    invalid: [1001, invalid("API key not valid. Please pass a valid API key.", "API_KEY_INVALID")],
    unauthenticated: [1001, googleError(401, "UNAUTHENTICATED", "Invalid credentials.")],
    disabled: [1001, googleError(403, "PERMISSION_DENIED", "It is disabled.", "SERVICE_DISABLED")],
    "quotes the key": [
      1001,
      googleError(403, "PERMISSION_DENIED", `'api_key:${PLACES_KEY}' is suspended (${PLACES_KEY})`),
    ],
    quota: [1002, googleError(429, "RESOURCE_EXHAUSTED", "Quota exceeded.")],
    "quota, as a page": [1002, { status: 429, body: "<html>Slow down</html>" }],
    dropped: [1003, null],
    "bad request": [1004, invalid("Request contains an invalid argument.")],
    "not found": [1004, { status: 404, body: "" }],
    internal: [1004, googleError(500, "INTERNAL", "Internal error.")],
    "page with the key": [1004, { status: 502, body: `<html>${PLACES_KEY}</html>` }],
    "not JSON": [1004, { body: `${PLACES_KEY} must log in to this network` }],
    "no body": [1004, { body: "" }],
    "another shape": [1004, { body: { places: "none" } }],
    redirect: [
      expect.toBeOneOf([1003, 1004]),
      { status: 307, headers: { location: elsewhere.url }, body: "" },
    ],
  };
  const places = await startPlacesServer((query) => cases[query][1]);
  const client = await connect(["server:raw"], places.env);

  for (const [query, [expected]] of Object.entries(cases)) {
    const { code, message, data } = await lookUpPlace(client, query).catch((error) => error);
    expect.soft([query, code]).toEqual([query, expected]);
    expect.soft(JSON.stringify([message, data])).not.toContain(PLACES_KEY.slice(0, 10));
    if (query === "expired") expect(message).toContain("API key expired");
  }
  // Each search is billed, so none is repeated.
  expect(places.requests.map(({ body }) => body.textQuery)).toEqual(Object.keys(cases));
  expect(elsewhere.requests).toEqual([]);
});

test("an error that comes with status 200 is not taken for a place that doesn't exist", async () => {
  const { body } = googleError(403, "PERMISSION_DENIED", "Blocked by the gateway.");
  const places = await startPlacesServer(() => ({ body }));
  const client = await connect(["server:raw"], places.env);
  await expect(lookUpPlace(client, "Kotor")).rejects.toHaveProperty("code");
});
