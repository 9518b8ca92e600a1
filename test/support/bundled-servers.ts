// A built-in server is started unbundled, so that its start-up time is like a user's own. No test
// times it, and from the bundle the same code starts in half the time. test/e2e keeps the real thing.
import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { CLI, ROOT } from "./cli.ts";

const UNBUNDLED = join(ROOT, "dist/scripts/cli.js");
const { spawn } = childProcess;

childProcess.spawn = (command, args, ...rest) =>
  spawn(command, args?.[0] === UNBUNDLED ? [CLI, ...args.slice(1)] : args, ...rest);
syncBuiltinESMExports();
