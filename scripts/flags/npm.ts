import type { Command } from "commander";
import { InputError } from "../../rig/util/errors.js";

/**
 * Without a `--`, npm keeps `--model=scripted` for itself, and the command would run, and spend,
 * on its defaults. npm does leave the flag in the environment.
 */
export function refuseFlagsTakenByNpm(command: Command): void {
  if (process.env.npm_lifecycle_event !== command.name()) return;
  const taken = command.options.filter(
    (option) => `npm_config_${option.name().replaceAll("-", "_")}` in process.env,
  );
  if (taken.length === 0) return;
  const flags = taken.map((option) => option.long).join(", ");
  throw new InputError(
    `npm kept ${flags} for itself. Put -- before the flags: npm run ${command.name()} -- ${taken[0]?.long} ...`,
  );
}
