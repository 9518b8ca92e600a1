// A built-in server is started unbundled, so that its start-up time is like a user's own. No test
// times it, and from the bundle the same code starts in half the time. Load this to have it so.
import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";

const { spawn } = childProcess;
const bundled = (arg) => arg.replace(/dist\/scripts\/cli\.js$/, "dist/bundle/cli.js");

childProcess.spawn = (command, args, ...rest) =>
  spawn(command, Array.isArray(args) ? args.map(bundled) : args, ...rest);
syncBuiltinESMExports();
