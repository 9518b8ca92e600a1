// What `wirerig` exports. Each function is loaded when it is first called, since a user's suite
// imports this file too, inside a server whose start-up is being timed.
import type { Probe } from "../rig/probe/format.js";
import { asJson } from "../rig/util/as-json.js";
import type { ExperimentResult } from "./experiment/index.js";
import type { ExperimentOptions } from "./experiment/options.js";
import type { ProbeOptions } from "./probe/options.js";
import type { ReplayOptions, ReplayResult } from "./replay/index.js";
import type { ReportOptions, ReportResult } from "./report/index.js";

export type { Server } from "../client/targets/server.js";
export * from "../rig/index.js";
export type { RunRecord } from "../rig/records/record.js";
export { ModelError, RigFailure } from "../rig/util/errors.js";
export type {
  ExperimentOptions,
  ExperimentResult,
  Probe,
  ProbeOptions,
  ReplayOptions,
  ReplayResult,
  ReportOptions,
  ReportResult,
};

/** Measures what needs no model. A server that fails, or a gate that does, is part of the result. */
export async function probe(options: ProbeOptions = {}): Promise<Probe> {
  return asJson(await (await import("./probe/index.js")).probe(options));
}

/** Runs a model under each condition, and gives a record of each run, with the verdicts. */
export async function experiment(options: ExperimentOptions = {}): Promise<ExperimentResult> {
  return (await import("./experiment/index.js")).experiment(options);
}

/** Makes tables and verdicts from stored records, and from the probe files beside them. */
export async function report(options: ReportOptions = {}): Promise<ReportResult> {
  return asJson(await (await import("./report/index.js")).report(options));
}

/** Sends recorded calls down another path, to find where the model would have read something else. */
export async function replay(options: ReplayOptions): Promise<ReplayResult> {
  return asJson(await (await import("./replay/index.js")).replay(options));
}
