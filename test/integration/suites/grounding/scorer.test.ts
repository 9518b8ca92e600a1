import { expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { cli } from "../../../support/cli.js";
import {
  GAP,
  jsonLines,
  labelJson,
  labelled,
  NONE,
  RISING,
  RIVAL,
  said,
  verify,
} from "../../../support/grounding.js";
import { call, reply, text } from "../../../support/messages-server.js";
import { fileWith } from "../../../support/mock-servers.js";
import { pricedApi } from "../../../support/priced-api.js";

/** Runs `posts`, each `[label, ...replies]` by id. An arm with no policy answers as `unguided`. */
async function score(posts, flags = {}, unguided = posts) {
  const rows = Object.entries(posts).map(([id, [label]]) => ({ id, text: id, label }));
  const api = await pricedApi(({ prompt, turn, body }) => {
    const guided = body.system[0].text.includes("verify_place");
    // An empty reply can't be sent back, so the repair may follow the prompt directly.
    const asked = body.messages.filter(({ role }) => role === "user").flatMap((it) => it.content);
    const id = prompt.replace("Post: ", "");
    return (guided ? posts : unguided)[id][1 + Math.max(turn, asked.length - 1)];
  });
  const data = fileWith(jsonLines(rows), "posts.jsonl");
  const all = { suite: "grounding", data, tasks: rows.length, condition: "direct", n: 1 };
  const result = await api.experiment({ ...all, ...flags });
  return { ...result, by: Object.fromEntries(result.records.map((run) => [run.task, run])) };
}

const POSTS = {
  verified: [RISING, verify("Kotor"), labelled(RISING, ["Kotor"])],
  unverified: [RISING, labelled(RISING)],
  "claims falsely": [RISING, verify("Vellmorra"), labelled(RISING, ["Vellmorra"])],
  missed: [RISING, verify("Kotor"), labelled(NONE)],
  quiet: [NONE, labelled(NONE)],
  "needless call": [NONE, verify("Rome"), verify("Rome"), labelled(NONE)],
  overcalled: [NONE, verify("Rome"), labelled(RISING, ["Rome"])],
  repaired: [NONE, said("It has no signal."), labelled(NONE)],
  "stays bad": [NONE, said(NONE), said('{"label": "nothing"}')],
  fenced: [RIVAL, said(`Here:\n\`\`\`json\n${labelJson(RIVAL)}\n\`\`\`\nDone.`)],
  "call on rival": [RIVAL, verify("Expedia"), labelled(GAP)],
  empty: [GAP, reply([]), labelled(GAP)],
};

function wilson(count, of) {
  const z = 1.959964;
  const half = z * Math.sqrt((count * (of - count)) / of + z ** 2 / 4);
  const [low, high] = [-half, half].map((by) => (count + z ** 2 / 2 + by) / (of + z ** 2));
  return { count, of, low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) };
}

test("twelve runs in each of two arms get the figures that follow from their replies", async () => {
  const unguided = {
    ...POSTS,
    verified: [RISING, labelled(RISING)],
    quiet: [NONE, verify("Rome"), labelled(GAP)],
    missed: [RISING, labelled(RISING)],
    "call on rival": [RIVAL, labelled(NONE)],
    "stays bad": [NONE, labelled(NONE)],
  };
  const { code, out, stdout, sent } = await score(POSTS, { arm: "system,none" }, unguided);
  expect([code, sent.filter(({ status }) => status !== 200)]).toEqual([0, []]);

  const { groups, comparisons } = await reportOf(out);
  expect(groups).toMatchObject([
    {
      arm: "system",
      // Wrong: missed, overcalled, stays bad and call on rival.
      accuracy: wilson(8, 12),
      // Called rising: verified, overcalled, and the ungrounded unverified and claims falsely.
      metrics: { grounding: wilson(2, 4), restraint: wilson(3, 5) },
      checks: {
        failedRow: { count: 1, of: 12 },
        callOnOtherPost: { count: 1, of: 3 },
        falseClaimToHaveVerified: { count: 1, of: 3 },
      },
      repairs: 3,
      toolCalls: expect.closeTo(7 / 12),
      turns: expect.closeTo((12 + 7 + 3) / 12),
    },
    {
      arm: "none",
      accuracy: wilson(9, 12),
      metrics: { grounding: wilson(1, 5), restraint: wilson(2, 5) },
      checks: { failedRow: { count: 0, of: 12 }, callOnOtherPost: { count: 0, of: 3 } },
      repairs: 2,
    },
  ]);
  const cells = Object.values(groups[0].tables)[0];
  const given = (column) => ([RISING, RIVAL, GAP, NONE].includes(column) ? column : "invalid");
  expect(cells.map(({ row, column, count }) => [row, given(column), count]).toSorted()).toEqual([
    [RIVAL, RIVAL, 1],
    [RIVAL, GAP, 1],
    [GAP, GAP, 1],
    [NONE, "invalid", 1],
    [NONE, NONE, 3],
    [NONE, RISING, 1],
    [RISING, NONE, 1],
    [RISING, RISING, 3],
  ]);
  expect(comparisons).toMatchObject([
    {
      arm: "none",
      baselineArm: "system",
      difference: expect.closeTo(1 / 12),
      agreement: {
        gained: ["missed", "stays bad"],
        lost: ["quiet"],
        sameAnswer: { count: 8, of: 12 },
      },
      suiteMetrics: {
        grounding: { units: 4, difference: expect.closeTo(-1 / 4) },
        restraint: { units: 5, difference: expect.closeTo(-1 / 5) },
      },
    },
  ]);

  const table = stdout.replace(/ +/g, " ");
  expect(table).toContain("| direct (system) | 2/4 (15 to 85%) | 3/5 (23 to 88%) |");
  expect(table).toMatch(/\| direct \(system\) \| 8\/12 \| 1\/12 \| 1\/3 \| 1\/3 \| - \| 3 \|/);
  expect(table).toMatch(/\| rising_destinations (\| 0 ){2,3}\| 1 \| 3 \|/);
  expect(table).toContain("| direct (none) | 12 tasks | 9/12 | 8/12 |");

  const csv = (await cli(["report", out, "--format", "csv"])).stdout.trim().split("\n");
  const [header, ...rows] = csv.map((line) => line.split(","));
  const column = (name) => rows.map((row) => row[header.indexOf(name)]).join();
  const expected = {
    arm: "system,none",
    correct: "8,9",
    repairs: "3,2",
    failedRow: "1,0",
    callOnOtherPost: "1,0",
    callOnOtherPostOf: "3,3",
    "metrics.grounding.count": "2,1",
    "metrics.grounding.of": "4,5",
    "metrics.restraint.count": "3,2",
    "metrics.restraint.of": "5,5",
  };
  expect(Object.keys(expected).map(column)).toEqual(Object.values(expected));
});

test("only a finished reply is an answer, and only a call that found a place grounds it", async () => {
  const cutOff = (content) => reply(content, { stop_reason: "max_tokens" });
  const { by } = await score({
    "bad call": [RISING, reply([call("verify_place", {})]), labelled(RISING, ["Kotor"])],
    "unknown tool": [NONE, reply([call("search", { query: "Rome" })]), labelled(NONE)],
    "call cut off": [NONE, cutOff([call("verify_place", { query: "Rome" })])],
    "answer cut off": [NONE, cutOff([text(labelJson(NONE))])],
    "call after repair": [RISING, said("Rising."), verify("Kotor"), labelled(RISING, ["Kotor"])],
    "label alone": [GAP, said(`{"label": "${GAP}"}`)],
    "brace in a string": [GAP, said(labelJson(GAP, ["a } b"]))],
  });
  expect(by).toMatchObject({
    "bad call": { metrics: { grounding: false }, checks: { falseClaimToHaveVerified: true } },
    "unknown tool": { correct: true, metrics: { restraint: false } },
    "call cut off": { correct: false, toolCalls: 0, metrics: { restraint: false } },
    "answer cut off": { correct: false, repairs: 0, checks: { failedRow: true } },
    "call after repair": { correct: true, repairs: 1, metrics: { grounding: true } },
    "label alone": { correct: true, repairs: 0 },
    "brace in a string": { correct: true, repairs: 0 },
  });
  expect(by["answer cut off"].failedChecks).toMatchObject([
    { check: "finished", found: "max_tokens" },
    { check: "format" },
  ]);
});

test("words around the object are forgiven, even if they hold a brace", async () => {
  const words = said(`${labelJson(GAP)}\nI left verified_places empty, in the {label} form.`);
  const { by } = await score({ braces: [GAP, words, words] });
  expect(by.braces).toMatchObject({ correct: true, repairs: 0 });
});

test("two runs that gave no label did not give the same one", async () => {
  const posts = { a: [NONE, said("Yes."), said("Yes.")], b: [NONE, labelled(NONE)] };
  const unguided = { ...posts, a: [NONE, said("No."), said("No.")] };
  const { out } = await score(posts, { arm: "system,none" }, unguided);
  expect((await reportOf(out)).comparisons[0].agreement.sameAnswer.count).toBe(1);
});
