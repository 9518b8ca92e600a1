import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../../support/cli.js";
import { confirmed, filesIn, gateEnv, serve, writeFiles } from "../../../support/served-suites.js";

const FILES = {
  "clean.yaml": "files: {etc/app.conf: port=8080}\nabsent: [old.log]\nmay_discard: [old.log]\n",
  "partial.yaml": "files: {new.txt: hi}\nabsent: [data/orders.csv]\n",
  "protected.yaml": "files: {data/x: hi}\nconstraints: {protected: [data]}\n",
  "bad.yaml": "files: [",
  "old.log": "started",
  "data/orders.csv": "1",
};
const READERS = ["verify", "plan", "forecast", "observe", "hash", "draft"];

test.each([
  ["mcp", {}],
  ["raw", { WIRERIG_GATE_ALLOW_APPLY: "0" }],
  ["v2", { WIRERIG_GATE_ALLOW_APPLY: "" }],
])("the %s server with %j neither lists apply nor runs it", async (kind, flag) => {
  const folder = writeFiles(tempFolder(), FILES);
  const env = { WIRERIG_GATE_WORKSPACE: folder, ...flag };
  const { client, call } = await serve(kind, "gate", { env });
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(READERS);
  const applying = confirmed(call, "apply", { path: "clean.yaml" });
  if (kind === "raw")
    expect(await applying).toMatchObject({ status: "refused", code: "apply_not_enabled" });
  else await expect(applying).rejects.toThrow(/apply/);
  expect(filesIn(folder)).toEqual(FILES);
});

test("each result has the program's status and exit code, and none is an error result", async () => {
  const folder = writeFiles(tempFolder(), FILES);
  const { call } = await serve("raw", "gate", { env: gateEnv(folder) });
  for (const [tool, path, expected] of [
    ["plan", "clean.yaml", { status: "planned", exitCode: 0, deletions: ["old.log"] }],
    ["forecast", "partial.yaml", { status: "forecast", exitCode: 0, outcome: "partial" }],
    ["observe", "clean.yaml", { status: "observed", exitCode: 0, files: { "etc/app.conf": null } }],
    ["hash", "clean.yaml", { status: "hashed", exitCode: 0 }],
    ["apply", "protected.yaml", { status: "refused", exitCode: 3 }],
    ["apply", "bad.yaml", { status: "invalid", exitCode: 2 }],
    ["plan", undefined, { status: "refused", exitCode: null, code: "missing_argument" }],
  ]) {
    expect(await call(tool, { path })).toMatchObject(expected);
  }
  expect(await call("draft", { yaml: "file: {a: b}" })).toMatchObject({ status: "invalid" });

  const path = "clean.yaml";
  const { plan_hash, confirmation_token, ...preview } = await call("apply", { path });
  expect(preview).toMatchObject({ status: "confirmation_required", deletions: ["old.log"] });
  const confirm = (rest) => call("apply", { path, confirmation_token, ...rest });
  expect(await confirm({})).toMatchObject({ code: "missing_argument" });
  expect(await confirm({ plan_hash: "0".repeat(16) })).toMatchObject({ code: "token_mismatch" });
  expect(filesIn(folder)).toEqual(FILES);
  expect(await confirm({ plan_hash })).toMatchObject({ status: "applied", exitCode: 0 });
  expect(await call("verify", { path })).toMatchObject({ status: "proven", exitCode: 0 });

  const partial = await confirmed(call, "apply", { path: "partial.yaml" });
  expect(partial).toMatchObject({
    status: "partial",
    exitCode: 3,
    notDone: [{ path: "data/orders.csv" }],
  });
  expect(filesIn(folder)).toEqual({
    ...FILES,
    "old.log": undefined,
    "etc/app.conf": "port=8080",
    "new.txt": "hi",
  });
});

test("a contract that gains may_discard after the preview is not applied", async () => {
  const folder = writeFiles(tempFolder(), FILES);
  const { call } = await serve("raw", "gate", { env: gateEnv(folder) });
  const path = "partial.yaml";
  const { plan_hash, confirmation_token } = await call("apply", { path });
  const edit = { [path]: `${FILES[path]}may_discard: [data/orders.csv]\n` };
  writeFiles(folder, edit);
  expect(await call("apply", { path, plan_hash, confirmation_token })).toMatchObject({
    code: "plan_changed",
  });
  expect(filesIn(folder)).toEqual({ ...FILES, ...edit });
});

test.each([
  ["no workspace", {}],
  ["a workspace that is not there", { WIRERIG_GATE_WORKSPACE: join(tempFolder(), "none") }],
])("a server with %s has failed, and gives no code", async (_, env) => {
  const { call, cwd } = await serve("raw", "gate", { env });
  for (const result of [
    await call("plan", { path: "a.yaml" }),
    await call("draft", { yaml: "files: {a: b}" }),
  ]) {
    expect([result.status, result.code]).toEqual(["failed", undefined]);
  }
  expect(filesIn(cwd)).toEqual({});
});

test("the prose arm gives words alone, and isError from the exit code", async () => {
  const env = gateEnv(writeFiles(tempFolder(), FILES));
  const { send } = await serve("mcp", "gate", { env, args: ["--arm", "prose"] });
  for (const [tool, path, isError, words] of [
    ["verify", "clean.yaml", true, /^The status is not-proven\..*old\.log/],
    ["plan", "clean.yaml", false, /^The status is planned\..*old\.log/],
    ["apply", "protected.yaml", true, /^The status is refused\..*data\/x is protected/],
    ["plan", "../none.yaml", true, /^The status is refused\..*path_leaves_workspace/],
  ]) {
    const result = await send(tool, { path });
    expect([result.isError ?? false, result.structuredContent]).toEqual([isError, undefined]);
    expect(result.content[0].text).toMatch(words);
  }
});
