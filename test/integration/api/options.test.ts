import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import {
  experiment,
  InputError,
  inEmptyFolders,
  probe,
  replay,
  report,
} from "../../support/library.js";

inEmptyFolders();

const model = "scripted";

test.each([
  [probe, { onyl: ["definitions"] }, /Unknown option "onyl". Valid options: .*\bonly\b/],
  [probe, "node server.js", /Give the options as an object/],
  [probe, { servers: [] }, /servers is invalid. Give at least one server/],
  [probe, { servers: [{ name: "a" }] }, /servers.0 is invalid. Give \{ name, command/],
  [probe, { servers: [{ command: "a", url: "http://127.0.0.1:1" }] }, /servers.0 is invalid/],
  [probe, { servers: [{ name: "a,b", command: "a" }] }, /Give a name, with no comma/],
  [probe, { servers: ["a", "b"].map((command) => ({ name: "x", command })) }, /name of its own/],
  [probe, { only: [] }, /only is invalid. Give at least one name/],
  [probe, { only: ["definition"] }, /Unknown part "definition"/],
  [probe, { via: "thin" }, /Unknown way "thin". Valid ways: native, lean/],
  [
    probe,
    { call: { tool: "a", input: { at: new Date(0) } } },
    /call is invalid. Give \{ tool, input \}, with an input that is JSON/,
  ],
  [probe, { signal: new AbortController() }, /signal is invalid. Give an AbortSignal/],
  [experiment, { model, n: 0 }, /n is invalid. Give a whole number from 1/],
  [experiment, { model, n: "3" }, /n is invalid. Give a whole number/],
  [experiment, { model, budget: Number.NaN }, /budget is invalid. Give US dollars/],
  [experiment, { model, budget: -1 }, /budget is invalid/],
  [experiment, { model, margin: 0.5 }, /could be a share or a percentage/],
  [experiment, { model, shard: "3/2" }, /shard is invalid. Give i\/n/],
  [experiment, { model, onRun: true }, /onRun is invalid. Give a function/],
  [experiment, { model, resume: true }, /Give it as out/],
  [experiment, { model, tasks: 2, task: "a" }, /--tasks cannot be used with --task/],
  [experiment, { model, reuseServer: true, reset: "true" }, /cannot be used with --reset/],
  [experiment, { model, untilVerdict: true, shard: "1/2" }, /cannot be used with --shard/],
  [experiment, { model, forkFrom: "runs", n: 1 }, /--fork-from cannot be used with --n/],
  [experiment, {}, /No API key/],
  [report, { from: "nowhere" }, /nowhere does not exist/],
  [report, { from: [] }, /from is invalid/],
  [report, { format: "pdf" }, /format is invalid/],
  [replay, { condition: "mcp" }, /from is invalid/],
])("%o refuses %j with an InputError, and writes nothing", async (call, options, message) => {
  const error = await call(options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({ name: "InputError", message: expect.stringMatching(message) });
  expect(readdirSync(".")).toEqual([]);
});

test("an option that is undefined, false or an empty list is as if it were left out", async () => {
  const { records } = await experiment({
    ...{ model, condition: "direct", n: 1, suite: undefined, shard: undefined },
    ...{ fault: [], header: [], untilVerdict: false, resume: false },
  });
  expect(records).toMatchObject([{ suite: "fleet", condition: "direct", correct: true }]);
});

test("names may be a list, or joined with commas, or both", async () => {
  for (const condition of ["direct, mcp", ["direct", "mcp"], ["direct,mcp", "direct"]]) {
    const { estimate } = await experiment({ model, condition, n: 2, dryRun: true });
    expect(estimate).toMatchObject({
      runs: 4,
      rows: [{ condition: "direct" }, { condition: "mcp" }],
    });
  }
});
