import { createContext, Script } from "node:vm";

let runner: { script: Script; context: object } | undefined;

/**
 * Only a script's timeout can stop a regular expression. Past it, this throws an error whose code
 * is ERR_SCRIPT_EXECUTION_TIMEOUT.
 */
export function runWithin<T>(timeout: number, work: () => T): T {
  runner ??= { script: new Script("work()"), context: createContext() };
  return runner.script.runInContext(Object.assign(runner.context, { work }), { timeout });
}
