import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CLI, cli, recordsIn, tempFolder } from "../../../support/cli.js";
import { httpMock } from "../../../support/mock-http.js";
import { fileWith, mock, probe, shellWords, targets } from "../../../support/mock-servers.js";

const only = "definitions";

describe("servers given by flag", () => {
  const [first, last] = [mock({ version: "1" }), mock({ version: "4" })];
  const folder = realpathSync(tempFolder());
  let web, result;
  beforeAll(async () => {
    web = await httpMock({ version: "2" });
    const config = fileWith({ mcpServers: { saved: mock({ version: "3" }).entry } });
    const args = [
      ...["--server", `${first.command} "two words" 'it"s' a\\ b "" $HOME`],
      ...["--url", web.url, "--config", config, "--server", last.command],
      ...["--header", "Authorization: Bearer a:b=c", "--header", "X-Team:stock"],
      ...["--env", "STOCK_URL=db://x?a=b c", "--env", "EMPTY=", "--cwd", folder],
      ...["--names", "zulu,web,config,alpha"],
    ];
    result = await probe(args, { only, env: { UNRELATED: "from the shell" } });
  });

  test("--names go to the servers in the order given, whatever their kind", () => {
    expect(result.code).toBe(0);
    const found = result.probe.paths.map(({ name, catalog }) => [name, catalog.server.version]);
    expect(found.flat()).toEqual(["zulu", "1", "web", "2", "config", "3", "alpha", "4"]);
  });

  test("--server is split into words as a shell would, with nothing expanded", () => {
    expect(first.starts()[0].args).toEqual(["two words", 'it"s', "a b", "", "$HOME"]);
  });

  test("--env and --cwd reach each server, and the rest of the shell's environment doesn't", () => {
    for (const [{ cwd, env }] of [first.starts(), last.starts()]) {
      expect(cwd).toBe(folder);
      expect(env).toMatchObject({ STOCK_URL: "db://x?a=b c", EMPTY: "", PATH: process.env.PATH });
      expect(env.UNRELATED).toBeUndefined();
    }
  });

  test("each --header is on every request", () => {
    const seen = web.requests.map(({ headers }) => `${headers.authorization}|${headers["x-team"]}`);
    expect(new Set(seen)).toEqual(new Set(["Bearer a:b=c|stock"]));
  });

  test("probe.json holds what --json printed", () => {
    const saved = readFileSync(join(result.cwd, "runs/probe.json"), "utf8");
    expect(JSON.parse(saved)).toEqual(result.probe);
  });
});

test("unnamed servers get different names, and each may have its own --cwd", async () => {
  const servers = [mock(), mock()];
  const folders = servers.map(() => realpathSync(tempFolder()));
  const args = servers.flatMap(({ command }, i) => ["--server", command, "--cwd", folders[i]]);
  const { paths } = await probe(args, { only });
  expect(Object.keys(paths)).toHaveLength(2);
  expect(servers.map(({ starts }) => starts()[0].cwd)).toEqual(folders);
});

test.each([
  ["too few names", ["--names", "a"], /--names/],
  ["a name used twice", ["--names", "twin,twin"], /twin/],
  ["a folder that doesn't exist", ["--cwd", "no-such-folder"], /no-such-folder/],
  ["a URL that isn't one", ["--url", "stock server"], /URL/],
  ["an unclosed quote", ["--server", 'node "open'], /--server|quot/],
])("%s exits 2 before any server starts", async (_, flags, message) => {
  const server = mock();
  const both = ["--server", server.command, "--server", server.command];
  const { code, stderr } = await probe([...both, ...flags], { only });
  expect({ code, starts: server.starts() }).toEqual({ code: 2, starts: [] });
  expect(stderr).toMatch(message);
});

describe("an experiment on a user's own servers", () => {
  const builtIn = (name, label) => ({
    command: `sh -c "echo ${label} >> order.log; exec ${shellWords(process.execPath, CLI, name)}"`,
  });
  const SCRIPTED = ["experiment", "--model", "scripted", "--n", "2"];
  let result, records;
  beforeAll(async () => {
    const servers = { old: builtIn("server:raw", "old"), new: builtIn("server", "new") };
    const reset = "echo reset >> order.log && echo RESET SAYS";
    result = await cli([...SCRIPTED, ...targets(servers), "--reset", reset]);
    records = recordsIn(join(result.cwd, "runs"));
  });

  test("each name is a condition", () => {
    expect(result.code).toBe(0);
    const runs = records.map((run) => `${run.condition} ${run.repeat} ${run.correct}`);
    expect(runs.sort()).toEqual(["new 0 true", "new 1 true", "old 0 true", "old 1 true"]);
  });

  test("--reset runs before each run's server starts, and stays out of the results", () => {
    const log = readFileSync(join(result.cwd, "order.log"), "utf8").trim().split("\n");
    expect(log.slice(-8)).toEqual(records.flatMap(({ condition }) => ["reset", condition]));
    expect(result.stdout).not.toContain("RESET SAYS");
  });

  test("the first name is the first row, there and in a later report", async () => {
    expect(result.stdout.match(/(?<=^\| )(old|new)\b/gm).slice(0, 2)).toEqual(["old", "new"]);
    const { stdout } = await cli(["report", "--format", "json"], { cwd: result.cwd });
    expect(JSON.parse(stdout).groups.map(({ condition }) => condition)).toEqual(["old", "new"]);
  });

  test("a --reset that fails stops the experiment, and says why", async () => {
    const server = mock();
    const reset = "echo The database is locked >&2; exit 9";
    const { code, stderr } = await cli([...SCRIPTED, "--server", server.command, "--reset", reset]);
    expect(code).toBe(1);
    expect(stderr).toContain("The database is locked");
    expect(server.calls()).toEqual([]);
  });
});
