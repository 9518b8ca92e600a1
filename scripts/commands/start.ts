import { join } from "node:path";
import type { Command } from "commander";
import { runAndReport } from "../../api/experiment/run.js";
import { probeFileIn, saveProbe, takeProbe, throwIfAnyFailed } from "../../api/probe/measure.js";
import { inSuite } from "../../api/setup/arms.js";
import { addModelFlags, chooseSubject, type ModelFlags } from "../../api/setup/models.js";
import { givenValues } from "../../api/setup/secrets.js";
import { chooseSuiteWithTools } from "../../api/setup/suites.js";
import { PLAIN_CONDITIONS, STUDY_CONDITIONS } from "../../client/conditions/built-in.js";
import { pathsTo } from "../../client/paths/open.js";
import { firstTasks } from "../../rig/experiment/tasks.js";
import { SCRIPTED } from "../../rig/models/scripted.js";
import { openRecordFile } from "../../rig/records/append.js";
import { loadFormat } from "../../rig/report/formats/index.js";
import { soughtIn } from "../../rig/secrets/classify.js";
import { replaceFile } from "../../rig/util/files.js";
import { addOutFlag, addSuiteFlags, type SuiteFlags, wholeNumber } from "../flags/values.js";
import { abortOnInterrupt } from "../terminal/interrupt.js";
import { print } from "../terminal/output.js";

interface Flags extends SuiteFlags, ModelFlags {
  n: number;
  out: string;
}

async function start(flags: Flags): Promise<void> {
  const { seed } = flags;
  const chosen = await chooseSuiteWithTools(flags.suite, seed);
  const { suite } = chosen;
  const subject = await chooseSubject(flags, suite);
  const file = openRecordFile(flags.out);
  const signal = abortOnInterrupt();
  const probe = await takeProbe(
    {
      ...flags,
      ...(flags.provider === "openai" && { model: SCRIPTED }),
      conditions: PLAIN_CONDITIONS,
    },
    signal,
  );
  await saveProbe(probeFileIn(flags.out), probe);
  throwIfAnyFailed(probe);
  const design = {
    tasks: firstTasks(suite, seed, 1),
    conditions: inSuite(suite, STUDY_CONDITIONS),
    subjects: [subject],
    repeats: flags.n,
    seed,
  };
  const report = await runAndReport(
    design,
    { suite, seed, open: pathsTo(chosen, seed), signal, secrets: soughtIn(givenValues([], suite)) },
    file,
    { probes: [probe] },
  );
  const page = join(flags.out, "report.html");
  const html = await loadFormat("html");
  await replaceFile(page, await html.write(report, { recordFiles: [file.path] }));
  print(`\nOpen this report as a page, with its plots and runs: ${page}\n`);
}

export function define(command: Command): void {
  command
    .description(
      "Run the probe and the study's seven conditions, print the report, and write it as a page",
    )
    .option("--n <n>", "runs under each condition", wholeNumber(1), 3);
  addOutFlag(addSuiteFlags(addModelFlags(command, { model: SCRIPTED })), "runs/demo").action(start);
}
