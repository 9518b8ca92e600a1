import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, startProgram, tempFolder } from "../support/cli.js";
import { writeFiles } from "../support/served-suites.js";

const FORBIDDEN = {
  "rig/a.ts": 'import "../client/mcp.js";',
  "rig/report/b.ts": 'export * from "../../suites/index.js";',
  "rig/c.ts": 'import "@modelcontextprotocol/sdk/client/index.js";',
  "rig/d.ts": 'await import("../../servers/host.js");',
  "rig/e.ts": 'export type { Client } from "@modelcontextprotocol/client";',
  "client/a.ts": 'import "../../servers/host.js";',
  "servers/a.ts": 'import "../../suites/fleet/index.js";',
  "suites/fleet/a.ts": 'import "../../rig/loop.js";',
  "suites/fleet/b.ts": 'import "../../scripts/cli.js";',
  "rig/models/local/a.ts": 'import "../../../scripts/cli.js";',
  "rig/report/html/browser/a.ts": 'import "../../../util/text.js";',
  "api/a.ts": 'import "../../scripts/terminal/output.js";',
  "api/b.ts": 'import "commander";',
  "client/c.ts": 'import "../../api/index.js";',
  "rig/analysis/a.ts": 'import "../report/document.js";',
  "rig/core/a.ts": 'import "../records/record.js";',
  "rig/util/a.ts": 'import "../core/path.js";',
  "rig/util/processes/a.ts": 'import "../../core/path.js";',
};
const ALLOWED = {
  "client/b.ts": 'import "../rig/path.js"; import "@modelcontextprotocol/sdk/client/index.js";',
  "suites/fleet/c.ts": 'import "../../rig/index.js"; import "../shared/folder.js";',
  "scripts/a.ts": 'import "../client/mcp.js"; import "../../suites/index.js";',
  "api/c.ts": 'import "../client/mcp.js"; import "../../rig/report/markdown.js";',
  "rig/report/c.ts": 'import "../analysis/analyse.js";',
  "rig/core/b.ts": 'import "../util/text.js"; import "./path.js";',
  "rig/util/processes/b.ts": 'import "../text.js";',
  "rig/report/html/browser/b.ts": 'import "../data.js";',
};
const CIRCLE = {
  "rig/one.ts": 'import type { Two } from "./two.js"; export type One = Two[];',
  "rig/two.ts": 'import type { One } from "./one.js"; export type Two = { one: One };',
};

test("the linter refuses each import that runs the wrong way or in a circle, and no other", async () => {
  const { vcs, ...config } = JSON.parse(readFileSync(join(ROOT, "biome.json"), "utf8"));
  const cwd = writeFiles(tempFolder(), {
    ...FORBIDDEN,
    ...ALLOWED,
    ...CIRCLE,
    "biome.json": JSON.stringify(config),
  });
  const biome = join(ROOT, "node_modules/.bin/biome");
  const { stdout } = await startProgram(
    biome,
    ["lint", "--reporter=github", "--max-diagnostics=none", "."],
    { cwd },
  ).done;
  const refusedBy = (rule) =>
    [...stdout.matchAll(new RegExp(`^::error title=\\S+${rule},file=([^,]+)`, "gm"))]
      .map(([, file]) => file.replace(`${cwd}/`, ""))
      .sort();
  expect(refusedBy("noRestrictedImports")).toEqual(Object.keys(FORBIDDEN).sort());
  expect(refusedBy("noImportCycles")).toEqual(Object.keys(CIRCLE));
});
