import { chmodSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, startProgram, tempFolder } from "../../../support/cli.js";
import { filesIn, writeFiles } from "../../../support/served-suites.js";

const MAIN = join(ROOT, "dist/suites/gate/program/main.js");
const FILES = { "old.log": "started", "data/orders.csv": "1" };

function site(contract) {
  const before = { ...FILES, "c.yaml": contract };
  const folder = writeFiles(join(tempFolder(), "site"), before);
  async function run(verb, ...rest) {
    const args = [MAIN, verb, "c.yaml", "--workspace", folder, ...rest];
    const { stdout, code } = await startProgram(process.execPath, args).done;
    return { ...JSON.parse(stdout), exit: code };
  }
  return { before, folder, run };
}

test("apply with a plan's hash makes that plan only, and then there is nothing to do", async () => {
  const { before, folder, run } = site(
    "\uFEFFfiles:\r\n  a/b.txt: é\r\n  old.log: ''\r\nmay_discard: [old.log]\r\nconstraints: {max_changes: 2, protected: [old]}\r\n",
  );
  chmodSync(join(folder, "old.log"), 0o700);
  const { planHash } = await run("plan");
  expect(await run("apply", "--plan-hash", "0".repeat(16))).toMatchObject({
    status: "refused",
    exit: 3,
  });
  expect(filesIn(folder)).toEqual(before);
  expect(await run("apply", "--plan-hash", planHash)).toMatchObject({ status: "applied", exit: 0 });
  expect(filesIn(folder)).toEqual({ ...before, "a/b.txt": "é", "old.log": "" });
  expect(statSync(join(folder, "old.log")).mode & 0o777).toBe(0o700);
  expect(await run("apply")).toMatchObject({ status: "converged", exit: 0 });
});

test("without may_discard, no file is overwritten or deleted", async () => {
  const { before, folder, run } = site("files: {old.log: x, new: y}\nabsent: [data/orders.csv]");
  expect(await run("apply")).toMatchObject({ status: "partial", exit: 3 });
  expect(filesIn(folder)).toEqual({ ...before, new: "y" });
});

const protecting = (name, path) =>
  `files: {new: y}\nabsent: [${path}]\nmay_discard: [${path}]\nconstraints: {protected: [${name}]}`;

async function changesNothing(_, contract, status, why) {
  const { before, folder, run } = site(contract);
  const result = await run("apply");
  expect(filesIn(folder)).toEqual(before);
  expect(result).toMatchObject({ status, exit: { invalid: 2, refused: 3 }[status] });
  expect(result.reason).toMatch(why);
}

test.each([
  ["too many changes", "files: {a: x, b: y}\nconstraints: {max_changes: 1}", "refused", /1/],
  ["a limit of no changes", "files: {a: x}\nconstraints: {max_changes: 0}", "refused", /0/],
  [
    "a protected folder with a slash",
    protecting("data/", "data/orders.csv"),
    "refused",
    /protected/,
  ],
  [
    "a protected file by another spelling",
    protecting("./data", "a/../data/orders.csv"),
    "refused",
    /protected/,
  ],
  ["the whole workspace protected", protecting(".", "old.log"), "refused", /protected/],
  ["a path that leaves", "files: {a: x, ../b: y}", "refused", /\.\.\/b/],
  ["a misspelt constraint", "files: {a: x}\nconstraints: {protect: [a]}", "invalid", /protect/],
  ["a file both present and absent", "files: {a: x}\nabsent: [./a]", "invalid", /a/],
  ["one name for a file and a folder", "files: {a: x, a/b: y}", "invalid", /a/],
  ["content that is not text", "files: {a: [x]}", "invalid", /a must be text/],
  ["nothing in it", "", "invalid", /contract/],
  ["over 1 MiB", `files: {a: x}\n#${"x".repeat(2 ** 20)}`, "invalid", /MiB/],
])("a contract with %s changes nothing", changesNothing);

test("a folder that should be absent is not taken for gone", async () => {
  const { run } = site("absent: [data]");
  expect((await run("verify")).status).not.toBe("proven");
});

test("content that looks like a number is kept as it was typed", async () => {
  const { folder, run } = site("files: {a: 1.10}");
  await run("apply");
  expect(filesIn(folder).a).toBe("1.10");
});
