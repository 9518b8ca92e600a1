import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { inject } from "vitest";
import { canRunHere, runHere } from "./in-process.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/bundle/cli.js");

const SHELL = { ...process.env };
const scratch = inject("scratch");

export const tempFolder = () => mkdtempSync(join(scratch, "case-"));

/** None of the shell's keys or settings. */
export function cleanEnv(env = {}) {
  const { PATH, HOME } = SHELL;
  return { PATH, HOME, XDG_CONFIG_HOME: scratch, ...env };
}

/** Starts a program in an empty folder, with none of the shell's keys or settings. */
export function startProgram(command, args, { cwd = tempFolder(), env = {}, ...rest } = {}) {
  const child = spawn(command, args, { cwd, env: cleanEnv(env), ...rest });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const done = once(child, "close").then(([code, signal]) => ({ ...output, code, signal, cwd }));
  return { child, output, done, cwd };
}

export const BUNDLED_SERVERS = pathToFileURL(join(ROOT, "test/support/bundled-servers.js")).href;
const preload = SHELL.WIRERIG_TEST_PROCESSES ? [] : ["--import", BUNDLED_SERVERS];

export const startCli = (args, options) =>
  startProgram(process.execPath, [...preload, CLI, ...args], options);

/**
 * Runs a wirerig command to its end. Gives { code, signal, stdout, stderr, cwd }. Outside test/e2e it
 * runs in this process where it can, which saves starting Node. Its servers are real processes.
 */
export function cli(args, { input = "", ...options } = {}) {
  const { cwd = tempFolder(), env, ...rest } = options;
  if (!input && canRunHere(args, env, rest)) return runHere(args, cwd, cleanEnv(env));
  const { child, done } = startCli(args, { ...options, cwd });
  child.stdin.end(input);
  return done;
}

export const recordsIn = (folder) =>
  readFileSync(join(folder, "records.jsonl"), "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
