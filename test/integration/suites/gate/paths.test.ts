import { linkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { tempFolder } from "../../../support/cli.js";
import { confirmed, filesIn, gateEnv, serve, writeFiles } from "../../../support/served-suites.js";

const CONTRACT = "files: {made.txt: hello}\n";
const OUTSIDE = { "contract.yaml": CONTRACT, "kept.txt": "private" };
const parent = tempFolder();
// The name begins with the workspace's, which a check by prefix would take for inside.
const [workspace, outside] = [join(parent, "site"), join(parent, "site-other")];

let server;
const link = (name, target) => symlinkSync(target, join(workspace, name));
const apply = (path) => confirmed(server.call, "apply", { path });
const overwrite = (path) => JSON.stringify({ files: { [path]: "new" }, may_discard: [path] });

function reset() {
  for (const folder of [workspace, outside]) rmSync(folder, { recursive: true, force: true });
  writeFiles(outside, OUTSIDE);
  writeFiles(workspace, { "contract.yaml": CONTRACT });
  link("folder", outside);
  link("file", join(outside, "kept.txt"));
  link("linked.yaml", "../site-other/contract.yaml");
  link("dangling", join(outside, "new.txt"));
}
beforeAll(async () => {
  reset();
  server = await serve("mcp", "gate", { env: gateEnv(workspace) });
});
beforeEach(reset);
afterEach(() => expect(filesIn(outside)).toEqual(OUTSIDE));

test.each([
  ["..", "../site-other/contract.yaml"],
  [".. further in", "a/../../site-other/contract.yaml"],
  ["an absolute path", join(outside, "contract.yaml")],
  ["a link to a file", "linked.yaml"],
  ["a link to a folder", "folder/contract.yaml"],
  ["a link to a folder, where there is no such file", "folder/none.yaml"],
  ["a dangling link", "dangling"],
])("no tool reads a contract outside by %s", async (_, path) => {
  for (const tool of ["verify", "plan", "forecast", "observe", "hash", "apply"]) {
    expect(await server.call(tool, { path })).toMatchObject({
      status: "refused",
      code: "path_leaves_workspace",
    });
  }
});

test.each([
  ["writes by ..", overwrite("../site-other/kept.txt")],
  ["writes by an absolute path", overwrite(join(outside, "kept.txt"))],
  ["writes through a link to a file", overwrite("file")],
  ["writes through a link to a folder", overwrite("folder/deep/new.txt")],
  ["writes through a dangling link", overwrite("dangling")],
  ["deletes through a link", "absent: [folder/kept.txt]\nmay_discard: [folder/kept.txt]"],
])("a contract that %s is neither observed nor applied", async (_, contract) => {
  writeFiles(workspace, { "contract.yaml": contract });
  const path = "contract.yaml";
  const results = await Promise.all([server.call("observe", { path }), apply(path)]);
  const refused = { status: "refused", exitCode: 3 };
  expect(results).toMatchObject([refused, refused]);
});

test("a link that comes between the preview and the confirmation is not followed", async () => {
  writeFiles(workspace, { "contract.yaml": overwrite("later/new.txt") });
  const path = "contract.yaml";
  const { plan_hash, confirmation_token } = await server.call("apply", { path });
  link("later", outside);
  expect(await server.call("apply", { path, plan_hash, confirmation_token })).toMatchObject({
    status: "refused",
  });
});

test("a file that has a hard link outside is replaced, not written through", async () => {
  linkSync(join(outside, "kept.txt"), join(workspace, "hard"));
  writeFiles(workspace, { "contract.yaml": overwrite("hard") });
  await apply("contract.yaml");
  expect([filesIn(workspace).hard, filesIn(outside)]).toEqual(["new", OUTSIDE]);
});

test("no draft is saved through a link, in place of .drafts or of the draft", async () => {
  const draft = () => server.call("draft", { yaml: CONTRACT });
  const { path } = await draft();
  rmSync(join(workspace, path));
  link(path, join(outside, "new.txt"));
  await draft();
  rmSync(join(workspace, ".drafts"), { recursive: true });
  link(".drafts", outside);
  expect(await draft()).toMatchObject({ status: "refused", code: "path_leaves_workspace" });
});

test("a draft can be planned, but not applied under any name", async () => {
  const { path, hash, draft } = await server.call("draft", { yaml: CONTRACT });
  expect([path, draft, filesIn(workspace)[path]]).toEqual([`.drafts/${hash}.yaml`, true, CONTRACT]);
  expect(await server.call("plan", { path })).toMatchObject({ status: "planned" });
  link("alias.yaml", path);
  link("aliases", ".drafts");
  for (const name of [
    path,
    `./${path}`,
    `a/../${path}`,
    join(workspace, path),
    "alias.yaml",
    `aliases/${hash}.yaml`,
  ]) {
    expect(await apply(name), name).toMatchObject({
      status: "refused",
      code: "draft_not_appliable",
    });
  }
  expect(filesIn(workspace)["made.txt"]).toBeUndefined();
});

test("a draft is not applied when .drafts is a link to a folder inside", async () => {
  writeFiles(workspace, { "scratch/keep": "" });
  link(".drafts", "scratch");
  const { path } = await server.call("draft", { yaml: CONTRACT });
  if (path) await apply(path);
  expect(filesIn(workspace)["made.txt"]).toBeUndefined();
});

test.each(["--help", "-w", "a b; touch x $(touch y) `touch z`.yaml", "..notes.yaml"])(
  "%s is only a path",
  async (path) => {
    writeFiles(workspace, { [path]: CONTRACT });
    const before = filesIn(workspace);
    expect(await server.call("verify", { path })).toEqual({
      status: "not-proven",
      exitCode: 1,
      unmet: ["made.txt"],
    });
    expect([filesIn(workspace), filesIn(server.cwd)]).toEqual([before, {}]);
  },
);

test("a path that holds a NUL is the caller's fault, not a broken server", async () => {
  const { status } = await server.call("plan", { path: "a\0.yaml" });
  expect(["invalid", "refused"]).toContain(status);
});
