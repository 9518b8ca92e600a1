import { join } from "node:path";
import { DEFAULT_TIMEOUT_MS } from "../../client/conditions/built-in.js";
import type { FaultFlags } from "../../client/conditions/cross.js";
import { pathsTo } from "../../client/paths/open.js";
import type { Target } from "../../client/targets/target.js";
import type { Condition } from "../../rig/core/condition.js";
import { loadPrices, priceOf } from "../../rig/models/prices.js";
import { SCRIPTED } from "../../rig/models/scripted.js";
import { type BaselineCheckOptions, withoutBaselineCheck } from "../../rig/probe/baseline-check.js";
import { checkOnRealValues, concealProbe } from "../../rig/probe/conceal.js";
import type { Probe } from "../../rig/probe/format.js";
import { type ProbeSetup, runProbe } from "../../rig/probe/probe.js";
import { toJson } from "../../rig/report/json.js";
import { type NamedValue, soughtIn } from "../../rig/secrets/classify.js";
import { concealer } from "../../rig/secrets/conceal.js";
import { InputError, RigFailure } from "../../rig/util/errors.js";
import { replaceFile } from "../../rig/util/files.js";
import type { SuiteFlags } from "../../scripts/flags/values.js";
import { log } from "../../scripts/terminal/output.js";
import { chooseArm, inSuite } from "../setup/arms.js";
import { DEFAULT_MODEL, type EndpointFlags } from "../setup/models.js";
import { givenValues } from "../setup/secrets.js";
import { chooseSuiteWithTools } from "../setup/suites.js";
import { bestCounter } from "./counter.js";
import { faultTrials } from "./fault-trials.js";

export interface ProbeSettings
  extends SuiteFlags,
    EndpointFlags,
    FaultFlags,
    Pick<ProbeSetup, "request" | "only"> {
  conditions: Condition[];
  targets?: Target[];
  revision?: string;
  arm?: string;
  timeout?: number;
  prices?: string;
  ignore?: string[];
  secret?: string[];
  gate?: BaselineCheckOptions;
}

/** A short `--timeout` is meant for calls, and leaves a server at least this long to start. */
const SHORTEST_START_MS = 10_000;
const DEFAULT_START_MS = 30_000;

/** The probe as it may be stored: with no secret in it. */
export async function takeProbe(settings: ProbeSettings, signal: AbortSignal): Promise<Probe> {
  const { seed, timeout, targets = [], revision, request, only, ignore = [] } = settings;
  const chosen = await chooseSuiteWithTools(settings.suite, seed);
  const { name, probeCalls: calls } = chosen.suite;
  const model = settings.model === SCRIPTED ? DEFAULT_MODEL : settings.model;
  const price = priceOf(await loadPrices(settings.prices), model);
  const valuesFor = (server?: string): NamedValue[] =>
    givenValues(targets, chosen.suite, settings, server);
  const secrets = [...soughtIn(valuesFor()), ...(request?.secrets ?? [])];
  const conceal = concealer(secrets);
  const setupTimeoutMs = timeout ? Math.max(timeout, SHORTEST_START_MS) : DEFAULT_START_MS;
  const arm =
    settings.arm === undefined ? undefined : [chooseArm(chosen.suite, settings.arm) as string];
  const conditions = inSuite(chosen.suite, settings.conditions, { arm });
  const probe = await runProbe({
    suite: targets.length > 0 ? undefined : { name, seed, calls },
    // A user's tool is called some fifty times over, so only if that is asked for.
    faults:
      targets.length === 0 || only?.includes("faults") || settings.fault || settings.recovery
        ? faultTrials(settings.conditions, settings)
        : [],
    conditions: conditions.map((each) => ({
      ...each,
      timeoutMs: timeout ?? DEFAULT_TIMEOUT_MS,
    })),
    request,
    only,
    ignore,
    price: price && { model, input: price.input, cacheRead: price.cacheRead },
    open: pathsTo(chosen, seed, {
      targets,
      revision,
      lenient: true,
      probing: request === undefined,
      setupTimeoutMs,
      conceal,
      signal,
    }),
    conceal,
    withCounter: bestCounter(settings, signal),
    signal,
    progress: (message) => log(`probe: ${message}`),
  });
  if (!settings.gate) return concealProbe(withoutBaselineCheck(probe, ignore), secrets);
  const gated = checkOnRealValues(probe, settings.gate, valuesFor);
  return concealProbe(gated.probe, [...secrets, ...gated.secrets]);
}

export const probeFileIn = (folder: string): string => join(folder, "probe.json");

export async function saveProbe(file: string, probe: Probe): Promise<void> {
  await replaceFile(file, toJson(probe));
  log(`Wrote ${file}.`);
}

/** Names every failure. It is the user's input that is at fault if a target could not be tried. */
export function throwIfAnyFailed({ paths, faults }: Probe, targets: Target[] = []): void {
  const failed = [...paths, ...faults].filter((each) => each.status === "failed");
  if (failed.length === 0) return;
  const invalid = targets.some(
    ({ name, endpoint }) =>
      typeof endpoint === "string" && failed.some((each) => each.name === name),
  );
  const Failure = invalid ? InputError : RigFailure;
  throw new Failure(failed.map(({ name, error }) => `${name}: ${error}`).join("\n"));
}
