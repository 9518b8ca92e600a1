import type { Command } from "commander";
import { chooseDesign, warnOfWastedForks } from "../../api/experiment/plan.js";
import { checkServers, checkTriggers, resetting } from "../../api/experiment/preflight.js";
import { runAndReport } from "../../api/experiment/run.js";
import { withSources } from "../../api/experiment/with-sources.js";
import { inSuite } from "../../api/setup/arms.js";
import { chooseConditions } from "../../api/setup/conditions.js";
import { givenValues, secretsOfRuns } from "../../api/setup/secrets.js";
import { type ChosenSuite, chooseSuite, needsServers, withData } from "../../api/setup/suites.js";
import { chooseTargets, conditionOf, throwIfAnyInvalid } from "../../api/setup/targets.js";
import { pathsTo } from "../../client/paths/open.js";
import { type Condition, isBuiltIn, type OpenPath, serverOf } from "../../rig/core/condition.js";
import { reusingServers } from "../../rig/experiment/reuse.js";
import { openRecordFile } from "../../rig/records/append.js";
import { concealer } from "../../rig/secrets/conceal.js";
import { groupBy } from "../../rig/util/collections.js";
import { InputError } from "../../rig/util/errors.js";
import { addExperimentFlags, type ExperimentFlags } from "../flags/experiment.js";
import { abortOnInterrupt } from "../terminal/interrupt.js";
import { warn } from "../terminal/output.js";

function refuseMisfits(
  { reuseServer, reset, concurrency = 1 }: ExperimentFlags,
  { suite, served }: ChosenSuite,
  conditions: Condition[],
): void {
  if (!served && conditions.some(isBuiltIn)) throw needsServers(suite);
  if (reuseServer && served && !suite.stateless) {
    throw new InputError(
      `--reuse-server would carry state from run to run. If ${suite.name} keeps none, give it "stateless: true".`,
    );
  }
  if (reset && concurrency > 1)
    throw new InputError(
      "--reset would undo the runs under way. Leave --concurrency out, or use --shard.",
    );
}

async function experiment(typed: ExperimentFlags, command: Command): Promise<void> {
  const given = await chooseTargets(typed);
  const {
    flags,
    conditions: asked,
    sources,
  } = await withSources(typed, command, await chooseConditions(typed, given));
  const { seed, revision, out, shard, concurrency, reuseServer, resume, budget, margin, reset } =
    flags;
  const chosen = await withData(await chooseSuite(flags.suite, seed), flags.data);
  const conditions = inSuite(chosen.suite, asked, flags);
  if (flags.arm && !conditions.every(isBuiltIn))
    warn("On your own servers, an arm changes only the system prompt.");
  const targets = given.filter(({ name }) => conditions.some((each) => serverOf(each) === name));
  throwIfAnyInvalid(targets);
  refuseMisfits(flags, chosen, conditions);
  const manner = { shard, concurrency, reuseServer, resume, budget, margin, targets, reset };
  const { secrets, restore } = secretsOfRuns(
    (server) => givenValues(given, chosen.suite, flags, server),
    conditions,
    sources,
  );
  const design = await chooseDesign(flags, chosen, conditions, sources, restore);
  const signal = abortOnInterrupt();
  const conceal = concealer(secrets);
  const paths = (lenient: boolean): OpenPath =>
    pathsTo(chosen, seed, { targets, revision, lenient, conceal, signal });
  const context = { suite: chosen.suite, seed, open: paths(true), signal, secrets, restore };
  await checkServers(
    chosen.served && chosen.served !== chosen.suite.name
      ? groupBy(conditions, ({ path }) => path).map(([first]) => first)
      : targets.map(conditionOf),
    design,
    context,
  );
  await checkTriggers(conditions, context.open);
  await warnOfWastedForks(design, context);
  if (flags.dryRun)
    return (await import("../../api/experiment/dry-run.js")).dryRun(design, context, out, manner);
  const fresh = await resetting(paths(false), flags, conceal, signal);
  const pool = reuseServer ? reusingServers(fresh) : undefined;
  try {
    await runAndReport(
      design,
      { ...context, open: pool?.open ?? fresh },
      openRecordFile(out),
      manner,
    );
  } finally {
    await pool?.close();
  }
}

export function define(command: Command): void {
  addExperimentFlags(command)
    .description("Run a model under each condition, and append a record of each run")
    .action(experiment);
}
