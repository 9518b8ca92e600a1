import type { Suite } from "../../rig/core/suite.js";
import { InputError } from "../../rig/util/errors.js";

export interface ServedSuite {
  suite: Suite;
  /** What a built-in server is given as --suite. Absent for a tasks file, which has no tools. */
  served?: string;
}

export function needsServers({ name }: Suite): InputError {
  return new InputError(
    `"${name}" is a tasks file, which has no tools of its own. It needs an experiment on your servers alone: --server, --url or --config.`,
  );
}
