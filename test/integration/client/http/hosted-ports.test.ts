import { once } from "node:events";
import { createServer } from "node:net";
import { expect, test } from "vitest";
import { hostedLink } from "../../../../client/http/hosted.js";
import { startChild } from "../../../../rig/util/processes/child.js";
import { CLI } from "../../../support/cli.js";

const SERVER = [CLI, "server", "--http", "0", "--until-stdin-ends"];

async function portOfOneRun() {
  const link = await hostedLink(
    (more) => startChild({ command: process.execPath, args: [...SERVER, ...more] }, {}),
    (url) => ({ url, async close() {} }),
  );
  await link.close();
  return Number(new URL(link.url).port);
}

test("a built-in HTTP server gets the last one's port, or another if that has been taken", async () => {
  const port = await portOfOneRun();
  expect(await portOfOneRun()).toBe(port);
  const squatter = createServer().listen(port, "127.0.0.1");
  await once(squatter, "listening");
  expect(await portOfOneRun().finally(() => squatter.close())).not.toBe(port);
});
