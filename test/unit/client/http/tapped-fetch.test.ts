import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import { tappedFetch } from "../../../../client/http/tapped-fetch.js";
import { Tap } from "../../../../client/wire/tap.js";
import { httpMock } from "../../../support/mock-http.js";

const post = (id, signal) => ({
  method: "POST",
  body: JSON.stringify({ jsonrpc: "2.0", id, method: "tools/list" }),
  signal,
});

test("finished requests leave no listener on the signal that they share", async () => {
  const { url } = await httpMock();
  const { signal } = new AbortController();
  const fetch = tappedFetch(new Tap(), () => {});
  for (const id of [1, 2, undefined]) await (await fetch(url, post(id, signal))).text();
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

test("the shared signal still ends a request under way", async () => {
  const shared = new AbortController();
  const { url } = await httpMock({}, { intercept: () => !shared.abort(new Error("closed")) });
  await expect(tappedFetch(new Tap(), () => {})(url, post(1, shared.signal))).rejects.toThrow(
    "closed",
  );
});
