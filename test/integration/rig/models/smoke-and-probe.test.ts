import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { cliWithApi } from "../../../support/api-commands.js";
import { ANSWER, answer, lookUp, reply } from "../../../support/messages-server.js";

describe("smoke", () => {
  const script = [reply([lookUp("AV3-007")]), answer()];

  test("prints one run turn by turn, and records nothing", async () => {
    const args = ["smoke", "--model", "claude-sonnet-5", "--effort", "high"];
    const { code, stdout, requests, cwd } = await cliWithApi(args, script);
    expect(code).toBe(0);
    expect(requests.map(({ body }) => body)).toMatchObject(
      Array(2).fill({ model: "claude-sonnet-5", output_config: { effort: "high" } }),
    );
    expect(stdout).toMatch(/Turn 1.*get_device.*"operating_hours":76.*Turn 2/s);
    expect(stdout).toContain(`FINAL: ${ANSWER}`);
    expect(readdirSync(cwd)).toEqual([]);
  });

  test("exits 1 when the key is refused", async () => {
    const { code, stderr } = await cliWithApi(["smoke"], script, { server: { key: "another" } });
    expect(code).toBe(1);
    expect(stderr).toContain("ANTHROPIC_API_KEY");
  });
});

describe("probe", () => {
  const PROBE = ["probe", "--only", "definitions", "--json"];
  const sizeOf = (tools) => tools.reduce((sum, tool) => sum + JSON.stringify(tool).length, 0);
  const countTokens = ({ tools = [] }) => 7 + sizeOf(tools);

  test("takes definition tokens from the counting endpoint, less the prompt's own", async () => {
    const args = [...PROBE, "--model", "claude-sonnet-5"];
    const { code, stdout, requests } = await cliWithApi(args, [], { server: { countTokens } });
    expect(code).toBe(0);
    expect(
      new Set(requests.map(({ path, status, body }) => `${path} ${status} ${body.model}`)),
    ).toEqual(new Set(["/v1/messages/count_tokens 200 claude-sonnet-5"]));
    const { paths } = JSON.parse(stdout);
    expect(paths).toHaveLength(6);
    for (const { tools, tokens } of paths) {
      expect(tokens).toMatchObject({ total: sizeOf(tools), estimate: false });
      expect(tokens.counter).toContain("count_tokens");
    }
  });

  test.each([
    ["the server has no counting endpoint", {}],
    ["the key is refused", { countTokens, key: "another" }],
  ])("falls back to a named estimate, with a warning, when %s", async (_, server) => {
    const { code, stdout, stderr } = await cliWithApi(PROBE, [], { server });
    expect(code).toBe(0);
    expect(stderr).toMatch(/warning.*estimate/);
    const { paths } = JSON.parse(stdout);
    expect(paths).toHaveLength(6);
    for (const { tokens } of paths) {
      expect(tokens).toMatchObject({
        estimate: true,
        counter: expect.stringMatching(/o200k_base/),
      });
      expect(tokens.total).toBeGreaterThan(0);
    }
  });
});
