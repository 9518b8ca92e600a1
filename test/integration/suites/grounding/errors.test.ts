import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  experiment,
  folderWithEnvFile,
  reportOf,
  resultsIn,
  WITH_KEY,
} from "../../../support/api-commands.js";
import { cli, ROOT, tempFolder } from "../../../support/cli.js";
import {
  googleError,
  labelled,
  PLACES_KEY,
  RISING,
  startPlacesServer,
  verify,
} from "../../../support/grounding.js";

const expiredKey = () =>
  startPlacesServer(() =>
    googleError(400, "INVALID_ARGUMENT", `API key expired: ${PLACES_KEY}`, "API_KEY_INVALID"),
  );
const SCRIPT = [verify("Matera"), labelled(RISING)];
const FLAGS = { suite: "grounding", data: join(ROOT, "examples/posts.csv"), task: "a" };

/** For each condition: its stop, its grade, and how many of its requests told of the error. */
const outcomes = ({ records, requests }) =>
  Object.fromEntries(
    records.map(({ condition, stop, correct }, i) => {
      const told = requests.filter(
        ({ run, body }) => run === i && /expired/.test(JSON.stringify(body)),
      );
      return [condition, [stop, correct, told.length]];
    }),
  );

test("an expired key ends the run unread on direct and mcp-raw, and reaches the model on mcp", async () => {
  const places = await expiredKey();
  const flags = { ...FLAGS, condition: "direct,mcp-raw,mcp" };
  const result = await experiment(SCRIPT, flags, { env: { ...WITH_KEY, ...places.env } });
  expect([result.code, result.requests.length, places.requests.length]).toEqual([0, 4, 3]);
  expect(outcomes(result)).toEqual({
    direct: ["tool_failure", false, 0],
    "mcp-raw": ["tool_failure", false, 0],
    mcp: ["end_turn", true, 1],
  });
  expect(resultsIn(result.requests.find(({ turn }) => turn === 1))).toMatchObject([
    { isError: true, text: expect.not.stringContaining("1001") },
  ]);
  const raw = result.records.find(({ condition }) => condition === "mcp-raw");
  expect(raw.trace[0].calls).toMatchObject([{ channel: "protocol", code: 1001 }]);
  expect(raw.suiteVersions.places).toBe("google_places");

  const report = await reportOf(result.out);
  const failed = { n: 1, correct: 0, excluded: 0, stops: { tool_failure: 1 } };
  expect(report.groups).toMatchObject([
    { condition: "direct", ...failed },
    { condition: "mcp", correct: 1, metrics: { grounding: { count: 0, of: 1 } } },
    { condition: "mcp-raw", ...failed },
  ]);
  expect(JSON.stringify([result, report])).not.toContain(PLACES_KEY);
});

test("--protocol-errors show hands the error to the model, without a key that came from .env", async () => {
  const places = await expiredKey();
  const cwd = folderWithEnvFile(`GOOGLE_PLACES_API_KEY=${PLACES_KEY}\n`);
  const env = { ...WITH_KEY, WIRERIG_PLACES_URL: places.url };
  const flags = { ...FLAGS, condition: "direct,mcp-raw", "protocol-errors": "show" };
  const result = await experiment(SCRIPT, flags, { cwd, env });
  expect(outcomes(result)).toEqual({
    direct: ["end_turn", true, 1],
    "mcp-raw": ["end_turn", true, 1],
  });
  expect(places.requests.map(({ headers }) => headers["x-goog-api-key"])).toEqual([
    PLACES_KEY,
    PLACES_KEY,
  ]);
  expect(JSON.stringify(result)).not.toContain(PLACES_KEY);
});

async function probe(flags, env) {
  const out = tempFolder();
  const args = ["probe", "--suite", "grounding", "--out", out, ...flags];
  const result = await cli(args, { env });
  return { ...result, ...JSON.parse(readFileSync(join(out, "probe.json"), "utf8")) };
}

test("the probe shows an expired key down each path, and searches nothing that is billed", async () => {
  const places = await expiredKey();
  const flags = ["--condition", "mcp,mcp-raw", "--only", "definitions,calls"];
  const result = await probe(flags, places.env);
  const [high, raw] = result.paths.map(({ calls }) =>
    calls.find(({ label }) => /expired/.test(label)),
  );
  expect(high).toMatchObject({ channel: "result", isError: true });
  expect([high.code, high.endsRun]).toEqual([undefined, undefined]);
  expect(raw).toMatchObject({ channel: "protocol", code: 1001, endsRun: true });
  expect(result.stdout).toMatch(
    /mcp +\| error result .*API key expired.*\n.*mcp-raw +\| JSON-RPC error 1001 .*tool_failure/,
  );
  expect([result.code, places.requests]).toEqual([0, []]);
  expect(JSON.stringify(result)).not.toContain(PLACES_KEY);
});

test("examples/places-check.jsonl goes to whichever back end is set, once for each name", async () => {
  const file = join(ROOT, "examples/places-check.jsonl");
  const flags = ["--condition", "mcp-raw", "--only", "calls", "--calls", file];
  const queries = ["Kotor, Montenegro", "Vellmorra", "Upper Vellmorra, Portugal", "Atlantis"];
  const verdicts = ({ paths }) =>
    paths[0].calls
      .slice(-4)
      .map(({ structuredContent: { found, source } }) => `${found} ${source}`);

  const bundled = await probe(flags);
  // The third matches by its real half, as a search may.
  expect(verdicts(bundled)).toEqual([true, false, true, false].map((found) => `${found} bundled`));

  const hotel = { displayName: { text: "Atlantis, The Palm" }, formattedAddress: "Dubai" };
  const places = await startPlacesServer((query) => ({
    body: query === "Atlantis" ? { places: [hotel] } : {},
  }));
  const live = await probe(flags, places.env);
  expect(places.requests.map(({ body }) => body.textQuery)).toEqual(queries);
  expect(verdicts(live)).toEqual([false, false, false, true].map((it) => `${it} google_places`));
  expect(JSON.stringify(live)).not.toContain(PLACES_KEY);
});
