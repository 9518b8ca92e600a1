import { spawn } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { fromPs, listProcesses } from "../../../rig/util/processes/table.js";
import { startCli, tempFolder } from "../../support/cli.js";
import { descendantsOf, stillRunning } from "../../support/commands-processes.js";
import { freePort } from "../../support/free-port.js";
import { calling, mock } from "../../support/mock-servers.js";
import { writeFiles } from "../../support/served-suites.js";

const WAIT = { timeout: 60_000, interval: 200 };

const probing = (command) => [
  ["probe", "--only", "calls", "--server", command, ...calling("ping")],
];

/** Each gives the arguments and environment with which wirerig starts `server`, and waits on it. */
const STARTERS = {
  "a probed server": ({ command }) => probing(command),
  "a server that has left its wrapper's group": ({ entry }) => {
    const wrapper = `require("node:child_process").spawn(${JSON.stringify(entry.command)}, ${JSON.stringify(entry.args)}, { stdio: "inherit", detached: true })`;
    const folder = writeFiles(tempFolder(), { "wrapper.cjs": wrapper });
    return probing(`'${process.execPath}' '${join(folder, "wrapper.cjs")}'`);
  },
  "the proxy's server": ({ entry }) => [["proxy", "--", entry.command, ...entry.args]],
  "llama-server": async ({ command }) => {
    const folder = writeFiles(tempFolder(), {
      "llama-server": `#!/bin/sh\n[ "$1" = --version ] || exec ${command}\n`,
      "tiny.gguf": "",
    });
    chmodSync(join(folder, "llama-server"), 0o755);
    const args = ["model", "--weights", folder, "--port", await freePort()];
    return [args, { PATH: `${folder}:${process.env.PATH}` }];
  },
};

describe.concurrent("a server that ignores the end of its input, and SIGTERM", () => {
  test.for([
    ...Object.keys(STARTERS).map((name) => [name, "SIGKILL"]),
    ["the proxy's server", "SIGQUIT"],
  ])("%s doesn't outlive %s", async ([name, signal], { expect, onTestFinished }) => {
    const server = mock({ stubborn: true, replies: { ping: { silent: true } } });
    const [args, env] = await STARTERS[name](server);
    const { child, done } = startCli(args, { env, detached: true });
    const bystander = spawn("sleep", ["120"]);
    let started = [];
    onTestFinished(() => {
      for (const each of [child, bystander]) each.kill("SIGKILL");
      for (const { pid } of stillRunning(started)) process.kill(pid, "SIGKILL");
    });
    const sign = args[0] === "probe" ? server.calls : server.starts;
    await vi.waitUntil(() => sign().length > 0, WAIT);
    started = descendantsOf(child.pid);
    expect(started).toContain(server.starts().at(-1).pid);

    // To the whole group, as a CI runner sends it.
    process.kill(-child.pid, signal);
    const ending = await done;

    expect(ending.signal ?? ending.code).toBe(signal === "SIGKILL" ? signal : 131);
    await expect.poll(() => stillRunning(started), WAIT).toEqual([]);
    expect(stillRunning([bystander.pid])).toHaveLength(1);
  });
});

test.runIf(process.platform === "linux")("ps, which other systems go by, agrees with /proc", () => {
  const ids = ({ pid, parent, group }) => [pid, parent, group];
  const [own] = listProcesses([process.pid]);
  expect(own).toMatchObject({ pid: process.pid, parent: process.ppid });
  expect(fromPs([process.pid]).map(ids)).toEqual([ids(own)]);
});
