import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { secretsInArguments } from "../../../../client/targets/embedded-secrets.js";
import { classifyAll } from "../../../../client/targets/values.js";
import { soughtIn } from "../../../../rig/secrets/classify.js";
import { restorer, storing } from "../../../../rig/secrets/stored.js";
import { excerpt } from "../../../../rig/util/text.js";
import { cli, tempFolder } from "../../../support/cli.js";
import { calling, probe } from "../../../support/mock-servers.js";
import { pricedApi } from "../../../support/priced-api.js";
import { numberedTasks, relaying, SHOP, shop, textIn } from "../../../support/shop.js";

process.env.WIRERIG_DIGEST_KEY = "k".repeat(32);

const AWKWARD = 'Kö/7+"a b&=(Z9';
const LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC";
const PEM = `-----BEGIN KEY-----\n${LINE}\n-----END KEY-----`;

test.each([
  ["Python's quote", "K%C3%B6/7%2B%22a%20b%26%3D%28Z9"],
  ["Python's quote_plus", "K%C3%B6%2F7%2B%22a+b%26%3D%28Z9"],
  ["Python's json.dumps", String.raw`K\u00f6/7+\"a b&=(Z9`],
  ["PHP's json_encode", String.raw`K\u00f6\/7+\"a b&=(Z9`],
  ["Go's json.Marshal", String.raw`Kö/7+\"a b\u0026=(Z9`],
  ["a URL's password", "K%C3%B6%2F7+%22a%20b&%3D(Z9"],
  ["wirerig, in a tool's name", "K__7__a_b___Z9"],
  ["HTML", "Kö/7+&quot;a b&amp;=(Z9"],
  ["JSON inside JSON", String.raw`Kö/7+\\\"a b&=(Z9`],
  ["Python's JSON inside JSON", String.raw`K\\u00f6/7+\\\"a b&=(Z9`],
])("a secret is concealed, and put back exactly, as written by %s", (_, written) => {
  const given = classifyAll([["API_KEY", AWKWARD]], []);
  const { conceal, found } = storing(soughtIn(given), "");
  const stored = conceal(`Bad key ${written}.`);
  expect(stored).toMatch(/^Bad key \[API_KEY:[a-z:-]+]\.$/);
  expect(restorer(found, given).read(stored)).toBe(`Bad key ${written}.`);
});

test.each([
  ["NEO4J_AUTH", "neo4j/gingerbread7", "gingerbread7"],
  ["Cookie", "sid=Fulmar-6571; theme=dark", "Fulmar-6571"],
  ["PRIVATE_KEY", PEM, LINE],
])("the secret part of %s is concealed on its own", (name, value, part) => {
  const { conceal } = storing(soughtIn(classifyAll([[name, value]], [])), "");
  expect(conceal(`A dark ${part}`)).toBe(`A dark [${name} part]`);
});

test("settings that only sound like secrets are left alone", () => {
  const args = [
    ...["--no-auth", "server.js", "--auth", "main.py", "--token-file", "/run/tok", "-p8080:80"],
    ...[
      "--tokenizer",
      "cl100k_base",
      "--sort-key",
      "created_at",
      "--max-tokens",
      "4096",
      "-prefix",
    ],
  ];
  expect(secretsInArguments(args, [])).toEqual([]);
});

test.each([
  ["--secret names it", "MINE", ["--secret", "MINE"]],
  ["its name suggests a secret", "SHOP_TOKEN", []],
])("a shell variable written out in the arguments is concealed if %s", async (_, name, more) => {
  const out = tempFolder();
  const args = ["--server", shop({}, "hunter2hunter").command, "--out", out, ...more];
  const { paths } = await probe(args, { env: { [name]: "hunter2hunter" } });
  expect(paths.server.source.args.at(-1)).toBe(`[${name}]`);
  expect(textIn(out)).not.toContain("hunter2");
});

async function gated(before, after) {
  const against = join(tempFolder(), "baseline.json");
  const args = ({ command }) => ["--server", command, ...calling("status"), "--against", against];
  await probe([...args(before), "--accept"]);
  return { ...(await probe(args(after))), stored: readFileSync(against, "utf8") };
}

test("the gate passes when a password changes that fixed text happened to hold", async () => {
  const saying = (text, PASSWORD) => shop({ PASSWORD }, "--say", text);
  const before = saying("Ask the oracle today", "oracle");
  expect((await gated(before, saying("Ask the oracle today", "NewSecret-2"))).code).toBe(0);
  expect((await gated(before, saying("Ask the $PASSWORD today", "NewSecret-2"))).code).toBe(1);
});

test("the gate passes when a secret only gets another name", async () => {
  const named = (name) => shop({ [name]: "Fulmar-6571" }, "--say", `Hello $${name}`);
  expect((await gated(named("A_TOKEN"), named("B_TOKEN"))).code).toBe(0);
});

test("a password that is the user's name too is not given away by what is concealed", async () => {
  const server = shop({}, "postgresql://postgres:postgres@localhost/app", "--say", "Ask postgres");
  const { stored } = await gated(server, server);
  expect(stored).toContain("postgresql://[login]@localhost/app");
  expect(stored).toContain('"Ask postgres"');
});

test("the proxy's log holds no secret, and a probe of its calls sends the real one", async () => {
  const [log, calls] = ["frames.jsonl", "calls"].map((name) => join(tempFolder(), name));
  const params = { name: "login", arguments: { password: PEM } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
  const env = { SHOP_PASSWORD: PEM, XDG_SESSION_CLASS: "login" };
  const { stdout } = await cli(["proxy", "--log", log, "--", process.execPath, SHOP], {
    input,
    env,
  });
  expect(stdout).toContain(LINE);
  expect(readFileSync(log, "utf8")).not.toContain(LINE);

  const args = ["--server", shop({ CALLS: calls }).command, "--calls", log];
  expect(await probe(args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("SHOP_PASSWORD"),
  });
  await probe([...args, "--env", "SHOP_PASSWORD"], { env });
  expect(JSON.parse(readFileSync(calls, "utf8"))).toEqual({ password: PEM });
});

test("a secret that only the proxy was told of stays concealed in a probe of its log", async () => {
  const [log, out] = [join(tempFolder(), "frames.jsonl"), tempFolder()];
  const params = { name: "login", arguments: { password: "acmecorp" } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
  const env = { TENANT: "acmecorp" };
  await cli(["proxy", "--secret", "TENANT", "--log", log, "--", process.execPath, SHOP], {
    input,
    env,
  });
  const { code } = await probe(["--server", shop(env).command, "--calls", log, "--out", out]);
  expect([code, textIn(out).includes("acmecorp")]).toEqual([0, false]);
});

test("a secret that is too long for a pattern is concealed", () => {
  const long = LINE.repeat(2000);
  expect(storing([["KEY", long]], "").conceal(`<${long}>`)).toBe("<[KEY]>");
});

test("no part of a secret is in a failed check, a path or a version, and any machine can resume", async () => {
  const api = await pricedApi(relaying("status"));
  const server = shop(
    {
      ...{ API_TOKEN: `${LINE}Z`, DB_PASSWORD: "correct  horse", TENANT: "acmecorp" },
      ...{ DATA_DIR: "/data/acmecorp", SHOP_VERSION: "2.3.1-rc1", UNIT: "my-cents" },
    },
    "--say",
    "$DB_PASSWORD $API_TOKEN",
  );
  const flags = { suite: numberedTasks(1, { expected: "Open" }), n: 1, out: tempFolder() };
  const given = ["--server", server.command, "--secret", "TENANT", "--instructions"];
  await api.experiment(flags, ...given);
  expect(textIn(flags.out)).not.toMatch(/horse|MIIEvQ|acmecorp|rc1/);
  const args = [
    "experiment",
    "--model",
    "priced",
    "--suite",
    flags.suite,
    "--n",
    "1",
    "--out",
    flags.out,
  ];
  const elsewhere = { env: { XDG_CONFIG_HOME: tempFolder() } };
  const resumed = await cli(
    [...args, "--base-url", "http://127.0.0.1:9", ...given, "--resume"],
    elsewhere,
  );
  expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining("digest key") });
});

test("both ends of a secret are concealed where a text is cut short, and come back", () => {
  const given = classifyAll([["API_KEY", LINE]], []);
  const { conceal, found } = storing(soughtIn(given), "");
  const cut = excerpt(`${LINE}.`, 30);
  expect(conceal(cut)).toBe("[API_KEY:first-12] ... [API_KEY:last-12].");
  expect(restorer(found, given).read(conceal(cut))).toBe(cut);
});
