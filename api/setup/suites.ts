import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import type { Suite } from "../../rig/core/suite.js";
import { InputError, pickByName } from "../../rig/util/errors.js";
import { SUITES } from "../../suites/index.js";
import { wholeNumber } from "../options/values.js";

export const suiteShape = {
  /** A built-in suite's name, a .ts or .js suite, or a tasks file. */
  suite: z.string().default("fleet"),
  seed: wholeNumber(0).default(1),
};

export interface ChosenSuite {
  suite: Suite;
  /** What a built-in server is given as --suite. Absent for a tasks file, which has no tools. */
  served?: string;
  /** Its tasks are from a user's file, so all are run unless fewer are asked for. */
  fromFile?: boolean;
}

async function withEnv(suite: Suite): Promise<Suite> {
  if (suite.env) await (await import("../../rig/models/key.js")).adoptFromDotEnv(suite.env);
  return suite;
}

export const isSuiteFile = (given: string): boolean => /[./\\]/.test(given);

/** A built-in suite by name, a suite's module, or a tasks file. With `seed`, a module's tools are checked. */
export async function chooseSuite(
  given: string,
  seed?: number,
  ungraded = false,
): Promise<ChosenSuite> {
  if (!isSuiteFile(given))
    return { suite: await withEnv(await pickByName("suite", given, SUITES).load()), served: given };
  if (!existsSync(given))
    throw new InputError(
      `${resolve(given)} doesn't exist. Give --suite a file, or a built-in suite's name.`,
    );
  if (!/\.[cm]?[jt]s$/.test(given)) {
    const { loadTasksFile } = await import("../../rig/input/tasks-file.js");
    return { suite: await loadTasksFile(given, ungraded), fromFile: true };
  }
  const { checkTools, loadSuiteModule } = await import("../../rig/input/suite-module.js");
  const suite = await withEnv(await loadSuiteModule(given));
  if (seed !== undefined) checkTools(suite, given, seed);
  return { suite, served: resolve(given) };
}

export function needsServers({ name }: Suite): InputError {
  return new InputError(
    `"${name}" is a tasks file, which has no tools of its own. It needs an experiment on your servers alone: --server, --url or --config.`,
  );
}

export async function chooseSuiteWithTools(given: string, seed?: number): Promise<ChosenSuite> {
  // A tasks file is refused here whatever its checks, and for the reason that matters.
  const chosen = await chooseSuite(given, seed, true);
  if (!chosen.served) throw needsServers(chosen.suite);
  return chosen;
}

export async function withData(
  chosen: ChosenSuite,
  file: string | undefined,
): Promise<ChosenSuite> {
  if (file === undefined) return chosen;
  if (!chosen.suite.withData)
    throw new InputError(
      `${chosen.suite.name} takes no data of yours. Leave --data out, or give a tasks file as --suite.`,
    );
  return { ...chosen, suite: await chosen.suite.withData(file), fromFile: true };
}
