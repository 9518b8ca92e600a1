import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { accessAt, headerSecrets } from "../../../../rig/models/access.js";
import {
  cliWithApi,
  experiment,
  folderWithEnvFile,
  stalledExperiment,
  WITH_KEY,
} from "../../../support/api-commands.js";
import { saying, startChatServer } from "../../../support/chat-server.js";
import { cli } from "../../../support/cli.js";
import { descendantsOf } from "../../../support/commands-processes.js";
import { answer, failure, reply, text } from "../../../support/messages-server.js";
import { asking, modelAt, PROVIDERS, refusal, replyOf } from "../../../support/model-api.js";

const TOKEN = "gateway-7c41e09ab25d3f68";
const HEADER = `X-Gateway: Bearer ${TOKEN}`;
const sentIn = (requests) => [...new Set(requests.map(({ headers }) => headers["x-gateway"]))];

describe("a header is sent", () => {
  test("to Chat Completions, and the flag wins over the variable", async () => {
    const { url, requests } = await startChatServer([[saying("Hi")]], { key: null });
    const args = ["smoke", "--provider", "openai", "--model", "chat", "--base-url", url];
    const env = { OPENAI_CUSTOM_HEADERS: "X-Gateway: old\nX-Team: lab" };
    await cli([...args, "--model-header", HEADER, "--model-header", "X-Run: 7"], { env });
    expect(requests.map(({ headers }) => headers)).toMatchObject([
      { "x-gateway": `Bearer ${TOKEN}`, "x-team": "lab", "x-run": "7" },
    ]);
  });

  test("to the counting endpoint", async () => {
    const args = ["probe", "--only", "definitions", "--model-header", HEADER];
    const server = { countTokens: (body) => JSON.stringify(body).length };
    const { requests } = await cliWithApi(args, [], { server });
    expect(sentIn(requests)).toEqual([`Bearer ${TOKEN}`]);
  });

  test("from .env", async () => {
    const cwd = folderWithEnvFile(`ANTHROPIC_CUSTOM_HEADERS="${HEADER}"\n`);
    expect(sentIn((await experiment([answer()], {}, { cwd })).requests)).toEqual([
      `Bearer ${TOKEN}`,
    ]);
  });

  test("only where the key would be", async () => {
    const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    onTestFinished(() => stderr.mockRestore());
    const at = async (address) =>
      (await accessAt(address, undefined, "openai", { a: TOKEN })).headers;
    expect([await at("https://models.invalid"), await at("http://models.invalid")]).toEqual([
      { a: TOKEN },
      undefined,
    ]);
  });

  test.each(PROVIDERS)("by %s to no address that a redirect names", async (provider) => {
    const other = await modelAt(provider, () => replyOf("Hi"));
    const { ask } = await modelAt(provider, () => refusal(307, "", { location: other.baseUrl }));
    await expect(ask()).rejects.toMatchObject({
      kind: "fatal",
      message: expect.stringContaining("--base-url"),
    });
    expect(other.bodies).toEqual([]);
  });
});

describe("a header's value stays out of", () => {
  test.each([
    ["an error", failure(400, "invalid_request_error", `Rejected: ${TOKEN}`)],
    ["an error that is retried", failure(500, "api_error", `Rejected: ${TOKEN}`)],
    ["a reply", reply([text(`Rejected: ${TOKEN}`)])],
  ])("the files and the output when the server quotes it in %s", async (_, quoting) => {
    const { stdout, stderr, out, requests } = await experiment([quoting], {
      "model-header": HEADER,
    });
    const files = readdirSync(out).map((name) => readFileSync(join(out, name), "utf8"));
    expect(sentIn(requests)).toEqual([`Bearer ${TOKEN}`]);
    expect(files.join()).toContain("Rejected: [x-gateway]");
    expect(files.join() + stdout + stderr).not.toContain(TOKEN);
  });

  test.each([TOKEN, `X-Gateway: “${TOKEN}”`])("the refusal of %s", async (header) => {
    const { code, stderr, requests } = await cliWithApi(["smoke", "--model-header", header], []);
    expect([code, requests.length]).toEqual([2, 0]);
    expect(stderr).toContain("--model-header");
    expect(stderr).not.toContain(TOKEN);
  });

  // Only Linux shows another process's environment as a file.
  test.runIf(process.platform === "linux")("an MCP server's environment", async () => {
    const env = { ...WITH_KEY, ANTHROPIC_CUSTOM_HEADERS: HEADER };
    const { child, done } = await stalledExperiment(0, { env });
    const environments = descendantsOf(child.pid).map((pid) =>
      readFileSync(`/proc/${pid}/environ`, "utf8"),
    );
    child.kill("SIGINT");
    await done;
    expect(environments.join()).toContain("PATH=");
    expect(environments.join()).not.toContain(TOKEN);
  });
});

test("a header's token counts as a secret with or without its scheme, and a short value doesn't", async () => {
  const secrets = await headerSecrets({ modelHeader: [HEADER, "X-Team: lab"] });
  expect(secrets).toEqual(expect.arrayContaining([`Bearer ${TOKEN}`, TOKEN]));
  expect(secrets).not.toContain("lab");
});

test.each(PROVIDERS)("%s leaves an answer alone that repeats the prompt", async (provider) => {
  const site = "https://shop.example/orders";
  const { ask } = await modelAt(provider, () => replyOf(site), { headers: { referer: site } });
  expect((await ask(asking(`Repeat ${site}`))).content).toEqual([text(site)]);
});

test("a key that needs its workspace ends the batch, and names the flag", async () => {
  const needed = failure(400, "invalid_request_error", "anthropic-workspace-id is required");
  const { code, stderr, requests } = await experiment([needed], { n: 3 });
  expect([code, requests.length]).toEqual([1, 1]);
  expect(stderr).toContain('--model-header "anthropic-workspace-id: ID"');
});
