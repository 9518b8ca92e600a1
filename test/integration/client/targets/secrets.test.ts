// biome-ignore-all lint/suspicious/noTemplateCurlyInString: config files spell variables this way
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { cliWithApi, folderWithEnvFile, resultsIn } from "../../../support/api-commands.js";
import { cli } from "../../../support/cli.js";
import { answer, call, KEY, reply, text } from "../../../support/messages-server.js";
import { httpMock } from "../../../support/mock-http.js";
import {
  calling,
  field,
  fileWith,
  mock,
  object,
  probe,
  probeMocks,
  says,
  targets,
  tool,
} from "../../../support/mock-servers.js";

const SECRETS = {
  "an --env value": "env-7d41c09be2",
  "an --env value that JSON escapes": "quoted-93be1a",
  "a --header value": "hdr-52aa90c1f7",
  "a config file's env value": "cfg-env-0b8e33d1",
  "a config file's header value": "cfg-hdr-6c17f2e9",
};
const [ENV, QUOTED, HEADER, CONFIG_ENV, CONFIG_HEADER] = Object.values(SECRETS);
const FLAGS = [
  ...["--env", `STOCK_TOKEN=${ENV}`, "--env", `STOCK_PASSWORD=a"b\\${QUOTED}`],
  ...["--header", `Authorization: Bearer ${HEADER}`],
];
const ECHO = { replies: { ping: { surroundings: true } } };

/** All that a command printed or wrote. */
function outputOf({ stdout, stderr, cwd }) {
  const runs = join(cwd, "runs");
  const files = readdirSync(runs).map((name) => readFileSync(join(runs, name), "utf8"));
  return [stdout, stderr, ...files].join("\n");
}

describe("a probe of servers that echo their secrets", () => {
  let result;
  beforeAll(async () => {
    const refuse = ({ response }) => response.writeHead(401).end(`Bad token ${HEADER}`);
    const mcpServers = {
      echo: { ...mock(ECHO).entry, env: { STOCK_KEY: "${SAVED}" } },
      web: { url: (await httpMock(ECHO)).url, headers: { "X-Api-Key": CONFIG_HEADER } },
    };
    const servers = [
      mock({ tools: [tool("ping", { description: `Uses ${ENV}.` })], instructions: ENV }),
      mock({ banner: `Connecting with ${ENV}\n` }),
      mock({ replies: { ping: { error: { code: 1, message: ENV, data: { token: ENV } } } } }),
      mock({ dies: { code: 1, stderr: `Cannot log in with ${ENV}` } }),
    ];
    const args = [
      ...servers.flatMap(({ command }) => ["--server", command]),
      ...["--url", (await httpMock({}, { intercept: refuse })).url],
      ...["--config", fileWith({ mcpServers }), ...FLAGS, ...calling("ping")],
    ];
    const env = { SAVED: CONFIG_ENV };
    result = await cli(["probe", "--only", "definitions,calls", ...args], { env });
  });

  test("reports what they said around the secrets", () => {
    const words = ["Connecting with", "Cannot log in with", "Bad token", "STOCK_KEY", "x-api-key"];
    expect(words.filter((each) => !outputOf(result).includes(each))).toEqual([]);
  });

  test.each(Object.entries(SECRETS))("%s is not printed or written", (_, secret) => {
    expect(outputOf(result).includes(secret)).toBe(false);
  });
});

test("no secret reaches a record, though servers echo it and the model repeats it", async () => {
  const servers = { local: mock(ECHO), web: await httpMock(ECHO) };
  const script = [reply([call("ping", { query: ENV })]), reply([text(`FINAL: ${HEADER}`)])];
  const args = ["experiment", "--n", "1", ...targets(servers), ...FLAGS];
  const result = await cliWithApi(args, script);
  expect(result.code).toBe(0);
  expect(outputOf(result)).toMatch(/(?=.*STOCK_PASSWORD).*authorization/s);
  expect([ENV, QUOTED, HEADER].filter((each) => outputOf(result).includes(each))).toEqual([]);
});

test("a header that can't be parsed is refused without being shown", async () => {
  const { url } = await httpMock();
  const { code, stderr } = await probe(["--url", url, "--header", `Bearer ${HEADER}`]);
  expect(code).toBe(2);
  expect(stderr).not.toContain(HEADER);
});

describe("a secret in an awkward place", () => {
  const LONG = `jwt-4e8a17c3${"0123456789abcdef".repeat(200)}-d05b92f6`;
  let paths;
  beforeAll(async () => {
    const behaviours = {
      key: { replies: { ping: says("Quotas", { structuredContent: { [ENV]: 5 } }) } },
      banner: { banner: `Connecting with ${LONG}\n` },
      dies: { dies: { code: 1, stderr: `Cannot log in with ${LONG}\n` } },
      short: { replies: { ping: says("1 true") } },
    };
    const env = [`A=${ENV}`, `B=${LONG}`, "DEBUG=true", "N=1"].flatMap((pair) => ["--env", pair]);
    ({ paths } = await probeMocks(behaviours, [...env, ...calling("ping")]));
  });

  test("is hidden when it is the key of an object", () => {
    expect(JSON.stringify(paths.key)).not.toContain(ENV);
  });

  test("is hidden when it is a key in a difference between two servers", () => {
    expect(JSON.stringify(paths.short.differences)).not.toContain(ENV);
  });

  test("is hidden when a quote of stdout would cut it short", () => {
    expect(paths.banner.findings[0].message).not.toContain("jwt-4e8a17c3");
  });

  test("is hidden when the tail of stderr would start inside it", () => {
    expect(paths.dies.error).not.toContain("d05b92f6");
  });

  test("is not looked for when it is as short as 1 or true", () => {
    expect(paths.short.calls[0].content).toEqual([text("1 true")]);
  });
});

test("hiding an --env value doesn't change what the model is handed", async () => {
  const inputSchema = object({ stage: field("string", { enum: ["production", "staging"] }) });
  const replies = { ping: says("Deployed to production") };
  const { command } = mock({ tools: [tool("ping", { inputSchema })], replies });
  const args = ["experiment", "--n", "1", "--server", command, "--env", "NODE_ENV=production"];
  const { requests } = await cliWithApi(args, [reply([call("ping", {})]), answer()]);
  expect(requests[0].body.tools[0].input_schema).toEqual(inputSchema);
  expect(resultsIn(requests[1])[0].text).toBe("Deployed to production");
});

test.each([
  ["the shell", () => ({})],
  [".env", () => ({ env: {}, cwd: folderWithEnvFile(`ANTHROPIC_API_KEY=${KEY}\n`) })],
])("the model's key, from %s, never reaches a server", async (_, options) => {
  const servers = { local: mock(), web: await httpMock() };
  const args = ["experiment", "--n", "1", ...targets(servers)];
  const { code } = await cliWithApi(args, [reply([call("ping", {})]), answer()], options());
  expect(code).toBe(0);
  expect([servers.local.calls().length, servers.web.sent("tools/call").length]).toEqual([1, 1]);
  expect(JSON.stringify([servers.local.starts(), servers.web.requests])).not.toContain(KEY);
});
