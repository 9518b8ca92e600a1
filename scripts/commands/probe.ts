import { type Command, Option } from "commander";
import {
  addGateFlags,
  chooseGate,
  type GateFlags,
  sameFile,
} from "../../api/probe/baseline-check.js";
import { addCallFlags, type CallFlags, chooseCalls } from "../../api/probe/calls.js";
import { probeFileIn, saveProbe, takeProbe, throwIfAnyFailed } from "../../api/probe/measure.js";
import { addArmFlag } from "../../api/setup/arms.js";
import { addEndpointFlags, addPricesFlag, type EndpointFlags } from "../../api/setup/models.js";
import { givenValues } from "../../api/setup/secrets.js";
import {
  addTargetFlags,
  chooseTargets,
  conditionOf,
  pickConditions,
  type TargetFlags,
} from "../../api/setup/targets.js";
import { OTHER_PATHS, PLAIN_CONDITIONS } from "../../client/conditions/built-in.js";
import { addFaultFlags, type FaultFlags } from "../../client/conditions/cross.js";
import type { Target } from "../../client/targets/target.js";
import type { Condition } from "../../rig/core/condition.js";
import type { Baseline } from "../../rig/probe/baseline-check.js";
import type { Probe } from "../../rig/probe/format.js";
import { PARTS, type Part } from "../../rig/probe/probe.js";
import { toJson } from "../../rig/report/json.js";
import { toMarkdown } from "../../rig/report/markdown.js";
import { probeTables } from "../../rig/report/sections/probe.js";
import { InputError, pickByName, RigFailure } from "../../rig/util/errors.js";
import { prepareFolder } from "../../rig/util/files.js";
import { addOutFlag, addSuiteFlags, names, type SuiteFlags, wholeNumber } from "../flags/values.js";
import { abortOnInterrupt } from "../terminal/interrupt.js";
import { log, print, warn } from "../terminal/output.js";

const PROBE_FORMATS = ["md", "json", "html", "junit", "comment"] as const;

interface Flags extends SuiteFlags, EndpointFlags, TargetFlags, CallFlags, FaultFlags, GateFlags {
  condition?: string[];
  only?: string[];
  timeout?: number;
  prices?: string;
  out: string;
  json?: boolean;
  format: (typeof PROBE_FORMATS)[number];
}

const BUILT_IN = [...PLAIN_CONDITIONS, ...OTHER_PATHS];

function choosePaths({ condition }: Flags, targets: Target[]): Condition[] {
  const offered = targets.length > 0 ? targets.map(conditionOf) : BUILT_IN;
  return condition ? pickConditions(condition, offered) : offered;
}

function chooseParts(flags: Flags, ownServers: boolean, hasCalls: boolean): Part[] | undefined {
  const valid = PARTS.map((name) => ({ name }));
  const only = flags.only?.map((name) => pickByName("part", name, valid).name);
  const faulted = flags.fault !== undefined || flags.recovery !== undefined;
  if (faulted && only && !only.includes("faults"))
    throw new InputError("--fault and --recovery do nothing unless --only has faults. Add it.");
  if (ownServers && !hasCalls && (faulted || only?.includes("faults")))
    throw new InputError(
      "Faults need a call to break, which is made three times for each. Name one with --call.",
    );
  if (
    hasCalls &&
    only?.every((part) => part === "definitions" || (part === "faults" && !ownServers))
  ) {
    warn("No tool is called, as --only has neither calls nor latency.");
  }
  if (ownServers && !hasCalls && only?.includes("calls")) {
    warn("No tool is called. Name some with --call or --calls, or pass --call-read-only.");
  }
  return only;
}

/** Only `--accept` changes a baseline, even one that lies where the probe would be written. */
async function store(probe: Probe, file: string, baseline: Baseline | undefined): Promise<void> {
  if (baseline && probe.gate?.accepted)
    await saveProbe(baseline.file, { ...probe, gate: undefined });
  if (!baseline || !sameFile(baseline.file, file)) await saveProbe(file, probe);
  else if (!probe.gate?.accepted)
    log(`Left ${file} as it was, as it is the baseline. Pass --out to keep this probe too.`);
}

async function formatted(probe: Probe, format: Flags["format"]): Promise<string> {
  if (format === "json") return toJson(probe);
  if (format === "md") return toMarkdown(probeTables(probe));
  const { loadFormat } = await import("../../rig/report/formats/index.js");
  return (await loadFormat(format)).write({ sections: [], probes: [probe] }, {});
}

async function probe(flags: Flags): Promise<void> {
  const targets = await chooseTargets(flags);
  const conditions = choosePaths(flags, targets);
  const chosen = conditions.map(({ name }) => name);
  const request = await chooseCalls(
    flags,
    targets.length > 0 ? givenValues(targets, {}, flags) : [],
  );
  const only = chooseParts(flags, targets.length > 0, request !== undefined);
  const gate = await chooseGate(flags, chosen, only?.includes("definitions") ?? true);
  prepareFolder(flags.out);
  const result = await takeProbe(
    { ...flags, conditions, targets, request, only, gate },
    abortOnInterrupt(),
  );
  await store(result, probeFileIn(flags.out), gate?.baseline);
  const format = flags.json ? "json" : flags.format;
  print(await formatted(result, format));
  if (format === "json" || format === "junit")
    for (const message of result.warnings ?? []) warn(message);
  throwIfAnyFailed(result, targets);
  if (result.gate?.passed === false)
    throw new RigFailure(`The gate failed. ${result.gate.failures.join(" ")}`);
}

export function define(command: Command): void {
  command.description(
    "Measure what needs no model, on your servers or the built-in paths, and write probe.json",
  );
  addArmFlag(addSuiteFlags(addGateFlags(addFaultFlags(addCallFlags(addTargetFlags(command))))))
    .option(
      "--condition <a,b>",
      `some of your servers, or of ${BUILT_IN.map(({ name }) => name).join(", ")}`,
      names,
    )
    .option("--only <parts>", `some of ${PARTS.join(",")}`, names)
    .option(
      "--timeout <ms>",
      "for each call (default: 60000, and 1500 under faults)",
      wholeNumber(1, 2 ** 29),
    )
    .option("--json", "print what probe.json holds, in place of tables")
    .addOption(
      new Option("--format <format>", "what to print")
        .choices(PROBE_FORMATS)
        .default("md")
        .conflicts("json"),
    );
  addPricesFlag(
    addEndpointFlags(
      command,
      "whose prices to use, and whose tokens to count given a key or --base-url",
    ),
  );
  addOutFlag(command).action(probe);
}
