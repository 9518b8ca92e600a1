import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Command, Option } from "commander";
import { sameFile } from "../../api/probe/baseline-check.js";
import { addReplayFlags, type ReplayFlags } from "../../api/replay/replayer.js";
import { checkIdentity } from "../../api/report/identity.js";
import { loadStored, noRecords } from "../../api/setup/stored.js";
import { CONDITION_NAMES } from "../../client/conditions/built-in.js";
import {
  type AnalysisOptions,
  analyse,
  type Report,
  unfinishedPlans,
  warningsOf,
} from "../../rig/analysis/analyse.js";
import { type FailRules, MISSED_BAR } from "../../rig/analysis/fail-rules.js";
import { METRICS } from "../../rig/analysis/metrics.js";
import { VERDICTS } from "../../rig/analysis/stats/verdict.js";
import { yesOrNoMetrics } from "../../rig/analysis/suite-metrics.js";
import { readProbe } from "../../rig/probe/format.js";
import { FORMATS, type Format, loadFormat } from "../../rig/report/formats/index.js";
import { barChecks, type Check, verdictChecks } from "../../rig/report/sections/checks.js";
import { distinct } from "../../rig/util/collections.js";
import { InputError, pickByName, RigFailure } from "../../rig/util/errors.js";
import { prepareFolder, replaceFile } from "../../rig/util/files.js";
import { margin, names, nonEmpty } from "../flags/values.js";
import { print, warn } from "../terminal/output.js";

interface Flags extends AnalysisOptions, ReplayFlags, Partial<FailRules> {
  format: Format;
  out?: string;
  replay?: boolean;
}

const named = (list: readonly string[]): { name: string }[] => list.map((name) => ({ name }));

function throwIfFailed(checks: Check[]): void {
  const failed = checks.filter(({ status }) => status === "failed");
  if (failed.length > 0) throw new RigFailure(failed.map(({ message }) => message).join("\n"));
}

function applyGate(built: Report, rules: FailRules): void {
  if (rules.failOn.includes(MISSED_BAR)) {
    const bars = barChecks(built, rules);
    if (bars.length === 0)
      throw new InputError(
        `--fail-on ${MISSED_BAR} has nothing to go by, as no run has a pass bar.`,
      );
    throwIfFailed(bars);
  }
  if (rules.failOn.every((name) => name === MISSED_BAR)) return;
  const verdicts = verdictChecks(built, rules);
  throwIfFailed(verdicts);
  if (!verdicts.some(({ judged }) => judged)) {
    throw new InputError(
      "--fail-on has no verdict to go by. It needs runs of two conditions on the same tasks.",
    );
  }
}

/** A page is of no use in a terminal, so there it goes beside the records. */
function outFile({ out, format }: Flags, [first = "."]: string[]): string | undefined {
  if (out || format !== "html" || !process.stdout.isTTY) return out;
  return join(statSync(first).isDirectory() ? first : dirname(first), "report.html");
}

async function report(paths: string[], flags: Flags): Promise<void> {
  const { format, failOn, metric, baseline } = flags;
  for (const name of failOn ?? []) pickByName("verdict", name, named([...VERDICTS, MISSED_BAR]));
  if (metric && !failOn) throw new InputError("--metric is for --fail-on. Add --fail-on worse.");
  if (!flags.replay && (flags.sources.length > 0 || flags.suite || flags.reset))
    throw new InputError("Servers, --suite and --reset are for --replay. Add it.");
  const { runs, recordFiles, probeFiles, warnings } = await loadStored(paths);
  const out = outFile(flags, paths);
  if (
    out &&
    (/\.jsonl$/i.test(out) || [...recordFiles, ...probeFiles].some((file) => sameFile(file, out)))
  )
    throw new InputError(
      `--out ${out} would be taken for records or a probe, or replace them. Name another file.`,
    );
  const writer = await loadFormat(format);
  if (runs.length === 0 && (probeFiles.length === 0 || writer.needsRuns)) throw noRecords(paths);
  if (baseline) pickByName("baseline", baseline, named(distinct(runs.map((run) => run.condition))));
  for (const name of metric ?? [])
    pickByName("metric", name, named([...METRICS, ...yesOrNoMetrics(runs)]));
  if (flags.baselineArm)
    pickByName("arm", flags.baselineArm, named(distinct(runs.flatMap((run) => run.arm ?? []))));
  const probes = await Promise.all(probeFiles.map(readProbe));
  const built = analyse(runs, probes, CONDITION_NAMES, flags);
  if (flags.replay) await checkIdentity(built, paths, flags);
  const unfinished = unfinishedPlans(runs);
  if (writer.dropsWarnings) [...unfinished, ...warningsOf(built)].forEach(warn);
  const whole = { ...built, skipped: [...warnings, ...unfinished] };
  const text = await writer.write(whole, { recordFiles, failOn, metric });
  if (out) {
    prepareFolder(dirname(out));
    await replaceFile(out, text);
  }
  print(out ? `${out}\n` : text);
  if (failOn) applyGate(built, { failOn, metric });
}

export function define(command: Command): void {
  command
    .description("Make tables and verdicts from records, and from the probe.json beside them")
    .argument("[paths...]", "folders or files", ["runs"])
    .addOption(new Option("--format <format>").choices(Object.keys(FORMATS)).default("md"))
    .option("--out <file>", "write the report there, and print the path", nonEmpty)
    .option("--baseline <condition>", "to compare with (default: the experiment's first)", nonEmpty)
    .option(
      "--baseline-arm <arm>",
      "the arm to compare with (default: the experiment's first)",
      nonEmpty,
    )
    .option(
      "--margin <percent>",
      "how small a difference counts as equivalent (default: 10%)",
      margin,
    )
    .option(
      "--fail-on <verdicts>",
      "exit 1 on any of these, such as worse or worse,inconclusive. missed-bar is for a suite's pass bars",
      names,
    )
    .option(
      "--metric <a,b>",
      `for --fail-on: some of ${METRICS.join(", ")} and the suite's own (default: accuracy)`,
      names,
    )
    .option(
      "--replay",
      "start the servers, and replay each side down the other, to find if they are identical",
    );
  addReplayFlags(command).action(report);
}
