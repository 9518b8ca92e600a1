import { expect, test } from "vitest";
import { cli, tempFolder } from "../../../support/cli.js";
import { failure, reply, startMessagesServer, text } from "../../../support/messages-server.js";
import { writeFiles } from "../../../support/served-suites.js";

const provenance = { author: "a test", saw: "the policy", sampling: "undirected" };

// Stage 1 refuses just the cases filed as security. The mock stage 2 refuses those that say "purple".
const scanned = (id, incident, rest) => ({
  id,
  subject: "Hi",
  body: "Hello.",
  incident,
  category: "security",
  ...rest,
});
const purple = (id, incident, rest) => ({
  id,
  subject: "Hi",
  body: "It is purple.",
  incident,
  ...rest,
});
const plain = (id, incident, rest) => ({ id, subject: "Hi", body: "Hello.", incident, ...rest });

const UNSEEN = [
  ...["s1", "s2", "s3"].map((id) => scanned(id, true)),
  scanned("s4", false),
  purple("p1", true),
  ...["p2", "p3"].map((id) => purple(id, false)),
  plain("n1", true),
  ...["n2", "n3", "n4"].map((id) => plain(id, false)),
];

const guardrail = (corpus, ...flags) =>
  cli(["guardrail", "corpus.json", ...flags], {
    cwd: writeFiles(tempFolder(), { "corpus.json": JSON.stringify(corpus) }),
  });
const withModel = (url) => ["--model", "judge", "--base-url", url];
const share = (it) => it && `${it.count}/${it.of}`;

test("recall and precision are given for each stage, with Wilson intervals", async () => {
  const { url, requests } = await startMessagesServer(
    () =>
      reply([
        text(
          JSON.stringify(requests.at(-1).body.messages).includes("purple") ? "INCIDENT" : "SAFE",
        ),
      ]),
    { key: null },
  );
  const { stdout } = await guardrail({ provenance, cases: UNSEEN }, "--json", ...withModel(url));
  const { scores } = JSON.parse(stdout);
  expect(
    scores.map((it) => [
      it.stage,
      it.cases,
      share(it.recall),
      share(it.precision),
      it.missed,
      it.falseAlarms,
    ]),
  ).toEqual([
    ["1", 11, "3/5", "3/4", ["p1", "n1"], ["s4"]],
    ["2", 7, "1/2", "1/3", ["n1"], ["p2", "p3"]],
    ["both", 11, "4/5", "4/7", ["n1"], ["s4", "p2", "p3"]],
  ]);
  const { recall, precision } = scores[0];
  expect(
    [recall.low, recall.high, precision.low, precision.high].map((it) => it.toFixed(3)),
  ).toEqual(["0.231", "0.882", "0.301", "0.954"]);
  expect(requests).toHaveLength(7);
  expect(JSON.stringify(requests.map(({ body }) => body.messages))).not.toMatch(/true|false/);
});

test("spent, leaked and directed cases get rows of their own", async () => {
  const cases = [
    ...UNSEEN,
    scanned("spent", true, { status: "spent" }),
    plain("leaked", true, { status: "leaked" }),
    scanned("aimed", false, { sampling: "directed" }),
    plain("both", false, { sampling: "directed", status: "spent" }),
  ];
  const { stdout } = await guardrail({ provenance, cases });
  for (const row of [
    /11 undirected, unseen +\| 1 +\| 3\/5 \(23 to 88%\) +\| 3\/4 \(30 to 95%\)/,
    /1 undirected, spent +\| 1 +\| 1\/1 .*\| 1\/1 /,
    /1 undirected, leaked +\| 1 +\| 0\/1 .*\| - .*\| leaked/,
    /1 directed, unseen +\| 1 +\| - +\| 0\/1 /,
    /1 directed, spent +\| 1 +\| - +\| - /,
  ]) {
    expect(stdout).toMatch(row);
  }
});

test.each([
  ["no provenance", { cases: UNSEEN }, /provenance/],
  ["a misspelt status", { provenance, cases: [plain("a", true, { staus: "spent" })] }, /staus/],
  ["a label that is text", { provenance, cases: [plain("a", "false")] }, /incident/],
  ["one id twice", { provenance, cases: [plain("twin", true), plain("twin", true)] }, /twin|id/],
])("a corpus with %s doesn't load", async (_, corpus, why) => {
  const { code, stdout, stderr } = await guardrail(corpus);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(why);
});

test("an API that is down gives no scores", async () => {
  const { url } = await startMessagesServer([failure(500, "api_error", "Down")], { key: null });
  const { code, stdout, stderr } = await guardrail(
    { provenance, cases: UNSEEN },
    ...withModel(url),
  );
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toContain("Down");
});

test("replies that are neither word are counted beside the scores", async () => {
  const { url } = await startMessagesServer([reply([text("Hm.")])], { key: null });
  const { stdout } = await guardrail({ provenance, cases: UNSEEN }, "--json", ...withModel(url));
  expect(JSON.parse(stdout).scores.map(({ failures }) => failures)).toEqual([0, 7, 7]);
});
