// Runs the program, and says no on the server's own account. It decides nothing that the program does.
import { execFile } from "node:child_process";
import { realpathSync, statSync } from "node:fs";
import { messageOf, packageFile, tryParse } from "../../rig/index.js";
import { Invalid } from "./program/contract.js";
import { OutsideWorkspace, within } from "./program/paths.js";

export const WORKSPACE = "WIRERIG_GATE_WORKSPACE";

const PROGRAM = packageFile("dist/suites/gate/program/main.js");
const TIMEOUT_MS = 30_000;

/** `exitCode` is null if the program didn't run to its end. */
export type Result = { status: string; exitCode: number | null } & Record<string, unknown>;

/** The server itself declines. */
export class Declined extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export async function asResult(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const reason = messageOf(error);
    if (error instanceof OutsideWorkspace || error instanceof Declined)
      return { status: "refused", exitCode: null, code: error.code, reason };
    return { status: error instanceof Invalid ? "invalid" : "failed", exitCode: null, reason };
  }
}

export function required(input: Record<string, unknown>, name: string): string {
  const value = input[name];
  if (typeof value === "string" && value.trim() !== "") return value;
  throw new Declined("missing_argument", `Give ${name}, as text.`);
}

export function rootOf(workspace: string | undefined): string {
  if (workspace && statSync(workspace, { throwIfNoEntry: false })?.isDirectory())
    return realpathSync(workspace);
  throw new Error(`The server has no workspace. Set ${WORKSPACE} to a folder that exists.`);
}

/** With no shell, and after `--`, so that a path is never taken for anything else. */
export function runProgram(
  root: string,
  verb: string,
  path: string,
  flags: string[] = [],
): Promise<Result> {
  const args = [PROGRAM, `--workspace=${root}`, ...flags, "--", verb, within(root, path) || "."];
  return new Promise((resolve, reject) => {
    execFile(
      process.execPath,
      args,
      { env: {}, timeout: TIMEOUT_MS, maxBuffer: 2 ** 26 },
      (error, stdout) => {
        const { status, ...rest } = Object(tryParse(stdout));
        const exitCode = error ? error.code : 0;
        if (typeof status === "string" && typeof exitCode === "number")
          resolve({ status, exitCode, ...rest });
        else reject(new Error(`The program gave no result (${error?.signal ?? exitCode}).`));
      },
    );
  });
}
