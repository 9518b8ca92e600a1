import { expect, test } from "vitest";
import { cli } from "../../support/cli.js";
import { experiment, inEmptyFolders } from "../../support/library.js";
import { call, reply, startMessagesServer, text } from "../../support/messages-server.js";
import { fileWith, mock } from "../../support/mock-servers.js";

inEmptyFolders();

const both = { model: "scripted", condition: "direct", via: ["native", "lean"], n: 1 };

test("an experiment takes a list of models, and one of efforts", async () => {
  const { estimate } = await experiment({
    model: ["claude-opus-5", "other"],
    effort: ["low", "high"],
    condition: "direct",
    dryRun: true,
  });
  expect(estimate.rows.map(({ model, effort }) => `${model} ${effort}`)).toEqual([
    "claude-opus-5 low",
    "claude-opus-5 high",
    "other low",
    "other high",
  ]);
});

test("start refuses several models, before anything is spent", async () => {
  const { url, requests } = await startMessagesServer(() => reply([text("A")]), { key: null });
  const { code, stderr } = await cli(["start", "--model", "a,b", "--base-url", url]);
  expect([code, requests.length]).toEqual([2, 0]);
  expect(stderr).toContain("start takes one --model");
});

test("the table of faults has a row for each way", async () => {
  const { text } = await experiment({ ...both, fault: "error-result" });
  const table = text.slice(text.indexOf("Fault against recovery"));
  expect(table).toMatch(/^\| direct +\| error-result at call/m);
  expect(table).toMatch(/^\| direct\+lean +\| error-result at call/m);
});

test("a fork follows the runs that were made in its way", async () => {
  await experiment({ ...both, out: "out" });
  const fork = { forkFrom: "out", condition: "direct", via: "lean", fault: "error-result" };
  const { groups } = await experiment(fork);
  expect(groups.map(({ condition }) => condition).sort()).toEqual([
    "direct+error-result+lean",
    "direct+lean",
  ]);
});

test("a result's warnings have all that onWarning got, such as that a secret has changed", async () => {
  const [old, now] = ["tok-9f27c41be0d85a63", "tok-0c51aa7e93b2d4f8"];
  const { url } = await startMessagesServer(
    ({ turn }) => reply([turn === 0 ? call("ping", { query: old }) : text("pong")]),
    { key: null },
  );
  const suite = fileWith([{ id: "a", prompt: "Ping it.", expected: "pong" }], "tasks.json");
  const { entry } = mock();
  const on = (name, API_TOKEN) => ({
    suite,
    baseUrl: url,
    servers: [{ ...entry, name, env: { API_TOKEN } }],
  });
  await experiment({ ...on("old", old), model: "local", n: 1, out: "out" });
  const heard = [];
  const onWarning = (message) => heard.push(message);
  const { warnings } = await experiment({ ...on("new", now), forkFrom: "out", onWarning });
  expect(heard).toContainEqual(expect.stringMatching(/^API_TOKEN has changed/));
  expect(warnings.slice(0, heard.length)).toEqual(heard);
});
