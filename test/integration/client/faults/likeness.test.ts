// An injected fault is worth measuring only if the model reads what it would of the real thing.
import { expect, test } from "vitest";
import {
  errorsOf,
  httpLedger,
  ledger,
  plannedAgent,
  shared,
  tasksFile,
} from "../../../support/ledger.js";

/** A run for each of two injected `faults` and each real mishap, by name. A second call follows. */
async function sideBySide(server, faults, mishaps) {
  const tools = ["read", "set"];
  const agent = await plannedAgent((tag, task) => {
    const injected = faults.indexOf(task);
    const hit =
      injected < 0 ? ["write", { key: tag, mishap: task }] : [tools[injected], { key: tag }];
    return [[hit], [["write", { key: `${tag}-next` }]]];
  });
  const fault = faults.map((kind, at) => `${kind}:tool=${tools[at]}`).join("+");
  const flags = ["--suite", tasksFile(...faults, ...mishaps), "--n", 1, "--fault", fault];
  const { records } = await agent.experiment([...server.flags, ...flags]);
  const broken = records.filter(({ faults }) => faults.length > 0);
  return Object.fromEntries(broken.map((record) => [record.task, record]));
}

const seen = ({ read, calls }) =>
  calls.map(({ channel, code, delivery: { lost, serverGone } }, at) => {
    const text = read[at].isError ? read[at].text : "success";
    return { text, channel, code, lost, serverGone };
  });

const onHttp = shared(async () =>
  sideBySide(await httpLedger("json"), ["reset", "http-error"], ["really-reset", "503"]),
);

test("an injected 503 reads as a real one does", async () => {
  const runs = await onHttp();
  expect(errorsOf(runs[503])).toEqual([true, false]);
  expect(seen(runs["http-error"])).toEqual(seen(runs[503]));
});

test("an injected reset reads as a real one does", async () => {
  const runs = await onHttp();
  expect(errorsOf(runs["really-reset"])).toEqual([true, false]);
  expect(seen(runs.reset)).toEqual(seen(runs["really-reset"]));
});

test("on stdio, injected crashes read as real ones do", async () => {
  const runs = await sideBySide(ledger(), ["crash", "crash-after"], ["exit", "exit-after"]);
  expect(errorsOf(runs.exit)).toEqual([true, true]);
  expect(seen(runs.crash)).toEqual(seen(runs.exit));
  expect(seen(runs["crash-after"])).toEqual(seen(runs["exit-after"]));
});

const httpCrashes = shared(async () =>
  sideBySide(await httpLedger("json"), ["crash", "crash-after"], []),
);

test("a server behind --url outlives its crashes, and the next run finds it", async () => {
  const runs = await httpCrashes();
  expect(Object.values(runs).map(({ faults }) => faults.filter(({ fired }) => fired))).toEqual([
    [{ kind: "crash", fired: true }],
    [{ kind: "crash-after", fired: true }],
  ]);
});

// A server that replies in plain JSON has sent nothing yet when it dies, whether or not it ran.
test("with plain JSON replies, the model can't tell crash from crash-after", async () => {
  const runs = await httpCrashes();
  expect(runs["crash-after"].read[0].text).toBe(runs.crash.read[0].text);
});

test("session-expiry on a server with no sessions doesn't fire, and the report warns", async () => {
  const server = await httpLedger("json", "sessionless");
  const agent = await plannedAgent((key) => [[["read", { key }]]]);
  const flags = ["--suite", tasksFile("go"), "--n", 1, "--fault", "session-expiry"];
  const { runs, stdout, stderr } = await agent.experiment([...server.flags, ...flags]);
  const [run] = Object.values(runs).filter(({ faults }) => faults.length > 0);
  expect(run.faults).toEqual([{ kind: "session-expiry", fired: false }]);
  expect(errorsOf(run)).toEqual([false]);
  expect(stdout + stderr).toMatch(/never fired|fired in no|not fire/);
});
