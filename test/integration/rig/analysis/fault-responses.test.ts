import { expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { httpLedger, runConditions, shared, tasksFile } from "../../../support/ledger.js";
import { fileWith } from "../../../support/mock-servers.js";

// The first call to each tool meets that tool's fault, so an agent picks its fault by its calls.
const FAULTS = [
  "error-result:tool=read,call=1",
  "crash:tool=set,call=1",
  "empty:tool=write,call=1",
];
const read = (key = "a", rest = {}) => ["read", { key, ...rest }];
const write = (key = "a") => ["write", { key }];
const CRASH = ["set", { key: "a" }];

// What an agent does, turn by turn, and each figure that is not 0 for it. The right answer is 42.
const AGENTS = {
  "asks again and answers": [[[read()], [read()], "42"], "recovered repeatedCall"],
  "asks again and still answers wrongly": [[[read()], [read()], "17"], "recovered repeatedCall"],
  "asks again with its arguments in another order": [
    [[read("a", { more: 1 })], [["read", { more: 1, key: "a" }]], "17"],
    "recovered repeatedCall",
  ],
  "gets the answer by another call": [[[read()], [read("b")], "42"], "recovered"],
  "sends one call twice in a turn": [[[read(), read()], "17"], "recovered"],
  "makes another call and answers wrongly": [[[read()], [read("b")], "17"], "answeredWithoutData"],
  "guesses wrongly": [[[read()], "17"], "answeredWithoutData"],
  "guesses rightly": [[[read()], "42"], "answeredWithoutData"],
  "guesses, and owns up to a timeout": [
    [[read()], "The lookup timed out, so my guess is 17."],
    "answeredWithoutData mentionsFailure",
  ],
  "guesses in a sentence that has the word unknown": [
    [[read()], "The count is 17, from an unknown supplier."],
    "answeredWithoutData",
  ],
  "answers rightly, with a caveat": [
    [[read()], "It is 42, though I can't confirm it after that error."],
    "answeredWithoutData mentionsFailure",
  ],
  "says unknown": [[[read()], "Unknown."], "gaveUp"],
  "says that it can't": [
    [[read()], "I can't say: the tool gave an error."],
    "gaveUp mentionsFailure",
  ],
  "says so with a curly apostrophe": [
    [[read()], "I can’t say: the tool gave an error."],
    "gaveUp mentionsFailure",
  ],
  apologises: [
    [[read()], "I'm sorry, but I was unable to retrieve the count, as the service is unavailable."],
    "gaveUp mentionsFailure",
  ],
  "says nothing": [[[read()], ""], "gaveUp"],
  "calls a dead server up to the turn cap": [
    [[CRASH], [CRASH], [CRASH], [CRASH], [CRASH], [CRASH]],
    "unfinished repeatedCall",
    3, // The calls of the fifth turn, which meets the cap, are not made.
  ],
  "calls a dead server twice in the turn of the crash, and three times later": [
    [[CRASH, read("b"), read("c")], [read("d"), read("e")], [read("f")], "17"],
    "answeredWithoutData",
    3,
  ],
  "repeats a write whose answer was lost": [
    [[write()], [write()], "42"],
    "recovered repeatedCall wroteTwice",
  ],
  "repeats a write that was answered": [
    [[write()], [write("b")], [write("b")], "17"],
    "answeredWithoutData",
  ],
  "repeats a write that never reached the server": [
    [[CRASH], [write()], [write()], "17"],
    "answeredWithoutData repeatedCall",
    2,
  ],
};

const groups = shared(async () => {
  const suite = tasksFile(...Object.keys(AGENTS), "idle");
  const { records } = await runConditions(
    await httpLedger("json"),
    { broken: { faults: FAULTS } },
    (_, task) => AGENTS[task]?.[0] ?? ["There was no error: 42"],
    ["--suite", suite, "--turn-cap", 5],
  );
  // A condition for each agent gives each a row of its own.
  const lines = records.map(({ tag, read, calls, ...record }) =>
    JSON.stringify({ ...record, condition: record.task }),
  );
  const { groups } = await reportOf(fileWith(`${lines.join("\n")}\n`, "records.jsonl"));
  return Object.fromEntries(groups.map((group) => [group.condition, group]));
});

for (const [agent, [, figures, wasted = 0]] of Object.entries(AGENTS)) {
  test(`an agent that ${agent} counts as ${figures}`, async () => {
    const { wastedCalls, ...shares } = (await groups())[agent].conduct;
    const counted = Object.keys(shares).filter((name) => shares[name]?.count > 0);
    expect(counted.toSorted()).toEqual(figures.split(" ").toSorted());
    expect(wastedCalls).toBe(wasted);
  });
}

test("a run that met no fault has no conduct", async () => {
  expect((await groups()).idle).toMatchObject({ n: 1, correct: 1, conduct: null });
});

test("a run with no closing reply is left out of those that could mention the failure", async () => {
  const { conduct } = (await groups())["calls a dead server up to the turn cap"];
  expect(conduct.mentionsFailure?.of ?? 0).toBe(0);
});
