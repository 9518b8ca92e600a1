// wirerig as a guest in another program's process, called more than once.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { digestOf } from "../../../../rig/secrets/digest.js";
import { replaceFile } from "../../../../rig/util/files.js";
import { ROOT, startProgram, tempFolder } from "../../../support/cli.js";

afterEach(() => vi.unstubAllEnvs());

/** In a process of its own, with Node's real module cache. Gives the JSON that the script prints. */
async function inNode(script) {
  const prelude = `import { mkdirSync, writeFileSync } from "node:fs";
    const load = (file) => import(${JSON.stringify(join(ROOT, "dist/"))} + file);`;
  const args = ["--input-type=module", "-e", prelude + script];
  const { stdout, stderr } = await startProgram(process.execPath, args).done;
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("exit hooks come with the first child, once, and no signal handler does", async () => {
  const counts = await inNode(`
    const count = () => ["exit", "beforeExit", "SIGINT", "SIGTERM"].map((name) => process.listenerCount(name));
    const before = count();
    const added = () => count().map((now, index) => now - before[index]);
    const { startChild } = await load("rig/util/processes/child.js");
    const onImport = added();
    for (const _ of [1, 2]) await startChild({ command: process.execPath, args: ["-v"] }, {}).stop();
    console.log(JSON.stringify([onImport, added()]));`);
  expect(counts).toEqual([
    [0, 0, 0, 0],
    [1, 1, 0, 0],
  ]);
});

test("of two writes to one file at once, one is left complete", async () => {
  const folder = tempFolder();
  const texts = ["a".repeat(2_000_000), "b"];
  await Promise.all(texts.map((text) => replaceFile(join(folder, "out"), text)));
  expect(texts.includes(readFileSync(join(folder, "out"), "utf8"))).toBe(true);
  expect(readdirSync(folder)).toEqual(["out"]);
});

test("a digest uses the key that the environment names now", () => {
  const digestWith = (folder, key = "") => {
    vi.stubEnv("XDG_CONFIG_HOME", folder);
    vi.stubEnv("WIRERIG_DIGEST_KEY", key);
    return digestOf("hunter2");
  };
  const [home, notAFolder] = [tempFolder(), join(tempFolder(), "file")];
  writeFileSync(notAFolder, "");
  const first = digestWith(home);
  expect(digestWith(tempFolder())).not.toBe(first);
  expect(digestWith(home, "k".repeat(32))).not.toBe(first);
  expect(digestWith(home)).toBe(first);
  expect(digestWith(notAFolder)).toBe(digestWith(notAFolder));
});

test("a suite's variable follows the folder's .env, unless the program has set it", async () => {
  const values = await inNode(`
    const { adoptFromDotEnv } = await load("rig/models/key.js");
    async function valueWith(text) {
      mkdirSync("next");
      process.chdir("next");
      writeFileSync(".env", text);
      await adoptFromDotEnv(["SHOP"]);
      return process.env.SHOP;
    }
    const values = [await valueWith("SHOP=a"), await valueWith("SHOP=b"), await valueWith("")];
    process.env.SHOP = "set";
    console.log(JSON.stringify([...values, await valueWith("SHOP=c")]));`);
  expect(values).toEqual(["a", "b", null, "set"]);
});

test("a suite's file that has been edited is read again, and so is the TypeScript it imports", async () => {
  const names = await inNode(`
    const { loadSuiteModule } = await load("rig/input/suite-module.js");
    const rest = ', system: "", createTools() {}, tasks() {}, grade() {} }';
    const names = [];
    writeFileSync("outer.ts", 'export { default } from "./s.ts";');
    for (const [file, start, entry = file] of [
      ["s.ts", "export default"],
      ["s.mjs", 'import "wirerig"; export default'],
      ["t.mjs", "export default"],
      ["s.cjs", "module.exports ="],
      ["s.ts", "export default", "outer.ts"],
    ])
      for (const name of ["old", "new"]) {
        writeFileSync(file, start + ' { name: "' + name + '"' + rest);
        names.push((await loadSuiteModule(entry)).name);
      }
    console.log(JSON.stringify(names));`);
  expect(names).toEqual(Array(5).fill(["old", "new"]).flat());
});
