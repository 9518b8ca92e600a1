// Installs and compiles whatever is missing or stale. Plain JavaScript with no imports from npm,
// since it runs first in a fresh clone.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const STAMP = "dist/.built";

const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(what, commandLine) {
  console.error(`${what}...`);
  // stdin and stdout belong to the command that follows, which may be an MCP server.
  const { status } = spawnSync(commandLine, { cwd: root, shell: true, stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  console.error(`"${commandLine}" failed. Mend the cause given above, then run this again.`);
  process.exit(1);
}

const isInstalled =
  changedAt("node_modules/typescript") > 0 &&
  changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json") - 1000;
if (!isInstalled) {
  // With scripts, the install would run this file again, as `prepare`.
  run(
    "Installing dependencies",
    "npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error",
  );
}

const sourceFiles = JSON.parse(readFileSync(join(root, "tsconfig.json"), "utf8")).include.flatMap(
  (folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
);
// The bundle holds the SDKs, so it must never be older than the versions that a probe reports.
const inputs = ["tsconfig.json", "node_modules/.package-lock.json", ...sourceFiles];
if (inputs.some((path) => changedAt(path) >= changedAt(STAMP))) {
  // All of it, or the output of a file that has since been moved would still be there, and be packed.
  rmSync(join(root, "dist"), { recursive: true, force: true });
  run("Compiling", "node node_modules/typescript/bin/tsc && node scripts/build/bundle.js");
  writeFileSync(join(root, STAMP), "");
}
