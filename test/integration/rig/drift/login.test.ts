// Drift on a server that needs a login, and repeats its token.
import { expect, test } from "vitest";
import { WITH_KEY } from "../../../support/api-commands.js";
import { cli, tempFolder } from "../../../support/cli.js";
import { driftOf, modelApi } from "../../../support/drift.js";
import { call, reply, text } from "../../../support/messages-server.js";
import { oauthServer } from "../../../support/oauth-server.js";
import { numberedTasks } from "../../../support/shop.js";
import {
  expectNoToken,
  filesIn,
  loginEnv,
  signIn,
  withOwnLogins,
} from "../../../support/sign-in.js";

withOwnLogins();

async function signedIn() {
  const server = await oauthServer();
  await signIn(server);
  const { flags, requests } = await modelApi(({ turn }) =>
    reply([turn > 0 ? text("Done") : call("whoami", {})]),
  );
  const [out, env] = [tempFolder(), { ...WITH_KEY, ...loginEnv() }];
  const args = ["--url", server.url, ...flags];
  const runs = ["--suite", numberedTasks(1, { expected: "Done" }), "--n", "1", "--out", out];
  await cli(["experiment", ...args, ...runs, "--model", "priced", "--max-tokens", "10"], { env });
  return {
    server,
    requests,
    out,
    run: (...more) => driftOf(out, [...args, "--allow-calls", ...more], env),
  };
}

test("a renewed token is no difference, and reaches neither the model nor the samples", async () => {
  const { server, requests, out, run } = await signedIn();
  server.expire();
  const free = await run();
  expect(free.first).toMatchObject({ verdict: "unchanged", requests: 0 });
  expect(server.seen.refreshes).toBe(1);
  const asked = await run("--sample-all", "--samples", "2");
  expect(asked.first).toMatchObject({ distance: 0, requests: 8, failedRequests: 0 });
  expectNoToken(server, [free, asked, requests, filesIn(out)]);
});

test("a login that ends during the replay is never taken for the server's result", async () => {
  const { server, requests, run } = await signedIn();
  server.beforeCall = server.revoke;
  const { code, stderr, result } = await run();
  expect([code, result, requests.length]).toEqual([1, undefined, 2]);
  expect(stderr).toContain("wirerig login");
});
