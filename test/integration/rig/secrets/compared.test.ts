import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classify } from "../../../../rig/secrets/classify.js";
import { concealIn } from "../../../../rig/secrets/conceal.js";
import { restorer, storing } from "../../../../rig/secrets/stored.js";
import { cli, tempFolder } from "../../../support/cli.js";
import { calling, probe, targets } from "../../../support/mock-servers.js";
import { pricedApi } from "../../../support/priced-api.js";
import { jsonOf, numberedTasks, relaying, shop, textIn } from "../../../support/shop.js";

const PASSWORD = 'hun"ter/2 x';
const TOKEN = "q7Zr4Lm9Xw2Tb8Kd5Vn3Hs6Yc1Pf0Ga";

describe("the gate", () => {
  async function gated(before, after, { more = [], env } = {}) {
    const against = join(tempFolder(), "baseline.json");
    const args = (region) => [
      ...["--server", shop().command, "--env", `REGION=${region}`, ...more],
      ...[...calling("status"), "--against", against],
    ];
    await probe([...args(before), "--accept"]);
    const result = await probe(args(after), { env });
    const stored = readFileSync(against, "utf8");
    return { ...result, stored, all: [stored, result.stdout, result.stderr].join() };
  }

  test("fails when an ordinary value changes a result, and shows it", async () => {
    const { code, probe: made } = await gated("europe", "america");
    expect(code).toBe(1);
    expect(JSON.stringify(made.gate.differences)).toMatch(/europe.*america/);
  });

  test.each([
    ["named by --secret", "europe", "america", ["--secret", "REGION"]],
    ["that is not evidently ordinary", "zone-7f3a", "zone-9c1b", []],
    ["that is a token", TOKEN, `${TOKEN}9`, []],
  ])("compares a value %s, and stores neither", async (_, before, after, more) => {
    const changed = await gated(before, after, { more });
    expect(changed.code).toBe(1);
    expect([before, after].filter((value) => changed.all.includes(value))).toEqual([]);
    expect(await gated(before, before, { more })).toMatchObject({
      code: 0,
      probe: { warnings: [] },
    });
  });

  test("on another machine compares a token, and says that it can't compare a weak secret", async () => {
    const env = { XDG_CONFIG_HOME: tempFolder() };
    expect((await gated(TOKEN, `${TOKEN}9`, { env })).code).toBe(1);
    const weak = await gated("zone-7f3a", "zone-7f3a", { env });
    expect(weak.probe.warnings).toEqual([
      expect.stringMatching(/Not compared.*REGION.*DIGEST_KEY/),
    ]);
  });

  test("stores a digest from which a weak password can't be guessed without the key", async () => {
    const digests = [];
    for (const key of ["a", "a", "b"]) {
      const args = ["--server", shop().command, "--env", "REGION=hunter-2", ...calling("status")];
      const { paths } = await probe(args, { env: { WIRERIG_DIGEST_KEY: key.repeat(32) } });
      digests.push(paths.server.secrets[0].digest.split(":")[1]);
    }
    expect([digests[0] === digests[1], digests[0] === digests[2]]).toEqual([true, false]);
    expect(createHash("sha256").update("hunter-2").digest("hex")).not.toContain(digests[0]);
  });
});

describe.each([
  ["an ordinary value", "deploy", { stage: "production" }, "NODE_ENV", true],
  ["a secret", "login", { password: PASSWORD }, "SHOP_PASSWORD", false],
])("%s that the model sent", (_, tool, input, name, isStored) => {
  const [value] = Object.values(input);

  test(`is ${isStored ? "" : "not "}stored, and replay and forks send it as it was`, async () => {
    const calls = join(tempFolder(), "calls");
    const server = shop({ CALLS: calls });
    const given = [...targets({ a: server, b: server }), "--env", `${name}=${value}`];
    const api = await pricedApi(relaying(tool, () => input));
    const suite = numberedTasks(1, { pattern: "Deployed|accepted" });
    const { out, records } = await api.experiment({ suite, n: 1, condition: "a" }, ...given);
    expect(records).toMatchObject([{ correct: true }]);

    const { runs } = await jsonOf("replay", out, ...given, "--allow-calls", "--json");
    expect(runs).toMatchObject([{ condition: "b", divergence: null, calls: 1 }]);
    const forked = await api.experiment({ suite, "fork-from": out }, ...given);
    expect([forked.sent, forked.records]).toMatchObject([
      [],
      [{ correct: true, fork: { sharedTurns: 2 } }],
    ]);

    const sent = readFileSync(calls, "utf8").trim().split("\n");
    expect(new Set(sent)).toEqual(new Set([JSON.stringify(input)]));
    expect(/production"}|ter\/2/.exec(textIn(out) + textIn(forked.out))?.[0]).toBe(
      isStored ? 'production"}' : undefined,
    );
  });
});

test("a replay that lacks a secret that the model sent makes no call, and names it", async () => {
  const api = await pricedApi(relaying("login", () => ({ password: PASSWORD })));
  const flags = { suite: numberedTasks(1, { pattern: "accepted" }), n: 1, server: shop().command };
  const { out } = await api.experiment(flags, "--env", `SHOP_PASSWORD=${PASSWORD}`);
  const { code, stderr } = await cli(["replay", out, "--server", shop().command, "--allow-calls"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("SHOP_PASSWORD")]);
});

describe("a secret in a server's arguments", () => {
  const forms = (secret) => [
    [`https://host.test/mcp?api_key=${secret()}`],
    ["-e", `TOKEN=${secret()}`],
    ["--pat", secret()],
    [`--api-key=${secret()}`],
    ["env", `DB_PASSWORD=${secret()}`],
    ["-c", `export API_KEY=${secret()}; exec server`],
    ["--header", `Authorization: Bearer ${secret()}`],
    ["--header", `X-Tenant-Key:${secret()}`],
    ["--config", `{"auth":{"token":"${secret()}"}}`],
    [`postgresql://shop:${secret()}@db.test:5432/shop`],
    [`Server=db.test;User Id=shop;Password=${secret()};`],
    ["--tenant", secret()],
    [`-p${secret()}`],
    ["--config", JSON.stringify(JSON.stringify({ braveApiKey: secret() }))],
  ];

  const numbers = Array(99).keys();
  const args = forms(() => `Zebra${numbers.next().value}x`).flat();
  const server = shop({}, ...args, "--say", `Started with ${args.join(" ")}`);

  test("is in no probe or baseline, though the server echoes it", async () => {
    const out = tempFolder();
    const { code, stdout, stderr } = await probe([
      ...["--server", server.command, "--secret", "tenant", ...calling("status")],
      ...["--out", out, "--against", join(out, "baseline.json"), "--accept"],
    ]);
    expect(code).toBe(0);
    expect(stdout).toContain("postgresql://shop:[password]@db.test:5432/shop");
    expect([stdout, stderr, textIn(out)].join().match(/Zebra\d+x/g)).toBeNull();
  });

  test("is in no record, and the plan can be resumed", async () => {
    const api = await pricedApi(relaying("status"));
    const flags = { suite: numberedTasks(1, { pattern: "Zebra1x" }), n: 1, out: tempFolder() };
    const given = ["--server", server.command, "--secret", "tenant"];
    const { stdout, stderr, records } = await api.experiment(flags, ...given);
    expect(records).toMatchObject([{ correct: true }]);
    expect(await api.experiment(flags, ...given, "--resume")).toMatchObject({ code: 0, sent: [] });
    // The task's own pattern holds the first, and is concealed like the rest.
    expect([stdout, stderr, textIn(flags.out)].join().match(/Zebra\d+x/g)).toBeNull();
  });
});

test("--secret that names nothing is refused, and a value typed with it isn't shown", async () => {
  const { code, stderr } = await probe(["--server", shop().command, "--secret", "PIN=48151623"]);
  expect([code, stderr.includes("48151623")]).toEqual([2, false]);
});

test.each([
  ["NODE_ENV", "production", false],
  ["PORT", "8080", false],
  ["TZ", "America/New_York", false],
  ["DATA_DIR", "/var/lib/shop", false],
  ["REGION", "eu-west-1", false],
  ["LANG", "en_US.UTF-8", false],
  ["MAX_TOKENS", "4096", false],
  ["OAUTH_MODE", "none", false],
  ["AUTH_MODE", "s3cr3t-9x", true],
  ["DBPASS", "gingerbread", true],
  ["TOTP_SEED", "JBSWYDPEHPKPXPAB", true],
  ["DB_PASSWORD", "swordfish", true],
  ["PIN", "4815", true],
  ["TENANT", "acme-7f3a", true],
  ["STORE", `/hooks/${TOKEN}`, true],
])("%s=%s is a secret: %s", (name, value, secret) => {
  expect(classify([name, value]).secret).toBe(secret);
});

test("whatever is concealed comes back exactly, in every form that it was written in", () => {
  process.env.WIRERIG_DIGEST_KEY = "k".repeat(32);
  const secret = fc.stringMatching(/^Z[a-z"\\/ &=~]{5,9}$/);
  const written = (value) =>
    fc.constantFrom(value, JSON.stringify(value), encodeURIComponent(value), "[A]", "[A:url]", " ");
  const cases = fc
    .tuple(secret, secret)
    .chain((values) => fc.tuple(fc.constant(values), fc.array(fc.oneof(...values.map(written)))));
  fc.assert(
    fc.property(cases, ([values, parts]) => {
      const given = values.map((value) => classify(["A", value], ["A"]));
      const original = { text: parts.join("|") };
      const { conceal, found } = storing(
        values.map((value) => ["A", value]),
        original,
      );
      const stored = concealIn(original, conceal);
      expect(values.filter((value) => stored.text.includes(value))).toEqual([]);
      expect(concealIn(stored, restorer(found, given).read)).toEqual(original);
    }),
    { seed: 1 },
  );
});

test("a model's header reaches no server, and no --reset command", async () => {
  const api = await pricedApi(relaying("status"));
  const flags = { suite: numberedTasks(1, { pattern: "Open" }), n: 1, server: shop().command };
  const header = ["--model-header", `X-Gateway: ${TOKEN}`];
  const refused = await api.experiment(flags, ...header, "--env", `REGION=${TOKEN}`);
  expect([refused.code, refused.sent, refused.stderr.includes(TOKEN)]).toEqual([2, [], false]);
  const seen = join(tempFolder(), "seen");
  const args = ["--server", shop().command, "--reset", `env > ${seen}`, ...header];
  const env = { COPY: TOKEN, OTHER: "kept" };
  await cli(["experiment", "--model", "scripted", "--n", "1", ...args], { env });
  expect(readFileSync(seen, "utf8").match(/^(COPY|OTHER)=/gm)).toEqual(["OTHER="]);
});
