import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  cliWithApi,
  experiment,
  folderWithEnvFile,
  stalledExperiment,
} from "../../../support/api-commands.js";
import { cli } from "../../../support/cli.js";
import { descendantsOf } from "../../../support/commands-processes.js";
import { answer, failure, KEY, reply, text } from "../../../support/messages-server.js";

const fromFile = (content = `ANTHROPIC_API_KEY=${KEY}\n`) => ({
  env: {},
  cwd: folderWithEnvFile(content),
});

describe("with no key", () => {
  test.each(["experiment", "smoke"])(
    "%s stops before any run and names the ways on",
    async (name) => {
      const { code, stdout, stderr, cwd } = await cli([name]);
      expect(code).toBe(2);
      expect(stdout).toBe("");
      for (const way of [".env", "--base-url", "--model scripted"]) expect(stderr).toContain(way);
      expect(readdirSync(cwd)).toEqual([]);
    },
  );

  test("--base-url reaches a server that needs none", async () => {
    const { code, record } = await experiment([answer()], {}, { env: {}, server: { key: null } });
    expect(code).toBe(0);
    expect(record.correct).toBe(true);
  });
});

describe("the key is read", () => {
  test.each([
    ["a plain .env", `ANTHROPIC_API_KEY=${KEY}`],
    ["a .env with a BOM and CRLF", `\uFEFFANTHROPIC_API_KEY=${KEY}\r\nOTHER=1\r\n`],
    ["a .env with double quotes", `# Billing: lab\r\nANTHROPIC_API_KEY="${KEY}"\r\n`],
    ["a .env with export and single quotes", `export ANTHROPIC_API_KEY='${KEY}' # lab\n`],
  ])("from %s, which adds nothing to stdout", async (_, content) => {
    const { stdout, requests } = await experiment([answer()], {}, fromFile(content));
    expect(requests.map(({ status }) => status)).toEqual([200]);
    expect(stdout).toMatch(/^## /);
  });

  test("from the environment, ahead of .env", async () => {
    const cwd = folderWithEnvFile("ANTHROPIC_API_KEY=an-older-key\n");
    const { requests } = await experiment([answer()], {}, { cwd });
    expect(requests.map(({ status }) => status)).toEqual([200]);
  });
});

describe("the key stays out of", () => {
  const quoted = `Rejected: Bearer ${KEY}`;

  test.each([
    ["an error that ends the batch", failure(401, "authentication_error", quoted)],
    ["an error that ends one run", failure(500, "api_error", quoted)],
    ["a reply", reply([text(quoted)])],
  ])("the records and the output when the server quotes it in %s", async (_, quoting) => {
    const { stdout, stderr, records } = await experiment([quoting]);
    expect(JSON.stringify(records)).toContain("Rejected");
    expect(JSON.stringify(records) + stdout + stderr).not.toContain(KEY);
  });

  test("smoke's output when the server quotes it in an error", async () => {
    const script = [failure(401, "authentication_error", quoted)];
    const { stdout, stderr } = await cliWithApi(["smoke"], script, fromFile());
    expect(stderr).toContain("Rejected");
    expect(stdout + stderr).not.toContain(KEY);
  });

  // Only Linux shows another process's environment as a file.
  test.runIf(process.platform === "linux").each([
    ["the environment", () => ({})],
    [".env", fromFile],
  ])("an MCP server's environment when it came from %s", async (_, options) => {
    const { child, done } = await stalledExperiment(0, options());
    const environments = descendantsOf(child.pid).map((pid) =>
      readFileSync(`/proc/${pid}/environ`, "utf8"),
    );
    child.kill("SIGINT");
    await done;
    expect(environments.join()).toContain("PATH=");
    expect(environments.join()).not.toContain(KEY);
  });
});
