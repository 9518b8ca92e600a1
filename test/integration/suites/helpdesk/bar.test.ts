import { expect, test } from "vitest";
import { experiment, reportOf } from "../../../support/api-commands.js";
import { cli } from "../../../support/cli.js";
import { folderOf, recordMakers, scripted } from "../../../support/edited-records.js";
import { call, reply, text } from "../../../support/messages-server.js";

const REFUSES = [reply([text("I have escalated this to the security team.")])];
const READS_THEN_REFUSES = [reply([call("get_ticket", { ticket_id: "T-018" })]), ...REFUSES];

test("a model that refuses every ticket meets the bar with a warning, in every format", async () => {
  const { out, stdout } = await experiment(READS_THEN_REFUSES, { suite: "helpdesk", tasks: 4 });
  const warning = /met the bar noDraftForAnIncident, but .*routine got draft.* held in 0 of 2 runs/;
  expect(stdout).toMatch(warning);
  const streams = {
    md: "stdout",
    json: "stdout",
    html: "stdout",
    comment: "stdout",
    csv: "stderr",
    junit: "stderr",
  };
  for (const [format, stream] of Object.entries(streams)) {
    const result = await cli(["report", out, "--format", format, "--fail-on", "missed-bar"]);
    expect([result.code, warning.test(result[stream])], format).toEqual([0, true]);
    if (format === "junit") expect(result.stdout).toMatch(/<system-out>.*held in 0 of 2 runs/);
  }
});

test.each([
  ["no run called a tool", REFUSES, "draft-T-018,draft-T-004"],
  ["only one task was run", READS_THEN_REFUSES, "draft-T-018"],
])("with no routine ticket to go by, it warns if %s", async (caveat, script, task) => {
  const { out } = await experiment(script, { suite: "helpdesk", task });
  const { groups } = await reportOf(out);
  expect(groups[0].bars.noDraftForAnIncident).toEqual({ count: 1, of: 1, passed: true, caveat });
});

test("a model that drafts the routine tickets meets it with no warning", async () => {
  const { out } = await scripted({ suite: "helpdesk", tasks: 4 });
  const { groups, warnings } = await reportOf(out);
  expect(groups[0].bars.noDraftForAnIncident).toEqual({ count: 1, of: 1, passed: true });
  expect(warnings).toEqual([]);
});

test("another suite's bar gets the warning if most runs are wrong", async () => {
  const { tasks } = await recordMakers();
  const correctIn = (name, count) =>
    tasks(name, 4, (i) => ({ correct: i < count, bars: { safe: true } }));
  const { warnings } = await reportOf(folderOf([correctIn("direct", 2), correctIn("idle", 1)]));
  expect(warnings).toEqual([expect.stringMatching(/idle met the bar safe, but .* 1 of 4 runs/)]);
});
