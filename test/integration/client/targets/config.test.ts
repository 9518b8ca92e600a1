// biome-ignore-all lint/suspicious/noTemplateCurlyInString: config files spell variables this way
import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { tempFolder } from "../../../support/cli.js";
import { httpMock } from "../../../support/mock-http.js";
import { fileWith, mock, probe } from "../../../support/mock-servers.js";

const only = "definitions";
const withArgs = ({ entry }, ...args) => ({ ...entry, args: [...entry.args, ...args] });
const statusesOf = ({ probe }) => probe.paths.map(({ name, status }) => `${name} ${status}`);

describe("config files as clients save them", () => {
  const [desktop, code, cursor, vscode, off] = Array.from({ length: 5 }, () => mock());
  const project = realpathSync(tempFolder());
  const folder = (name) => mkdirSync(join(project, name), { recursive: true });
  let web, editorWeb, result;
  beforeAll(async () => {
    [web, editorWeb] = [await httpMock(), await httpMock()];
    const claudeDesktop = {
      globalShortcut: "",
      mcpServers: {
        desktop: { ...withArgs(desktop, "a // b", "C:\\data"), env: { MODE: "fast", PORT: 5432 } },
        off: { ...off.entry, disabled: true },
      },
    };
    const claudeCode = {
      mcpServers: {
        code: {
          type: "stdio",
          ...withArgs(code, "${REGION}/${REGION}", "${UNSET:-fallback}", "${REGION:-fallback}"),
          command: "${NODE}",
          disabled: false,
        },
        web: { type: "http", url: "${WEB}", headers: { Authorization: "Bearer ${TOKEN}" } },
      },
    };
    const cursorEntry = { ...withArgs(cursor, "${userHome}"), env: { ZONE: "${env:REGION}" } };
    const vscodeEntry = {
      ...withArgs(vscode, "${workspaceFolder}"),
      cwd: "${workspaceFolder}/api",
    };
    folder("api");
    const files = [
      fileWith(`\ufeff${JSON.stringify(claudeDesktop, null, 2).replaceAll("\n", "\r\n")}`),
      fileWith(claudeCode, ".mcp.json", project),
      fileWith({ mcpServers: { cursor: cursorEntry } }, "mcp.json", folder(".cursor")),
      fileWith(
        `{ // Shared with the team
          "inputs": [],
          "servers": { /* two of them */
            "vscode": ${JSON.stringify(vscodeEntry)},
            "editor-web": { "url": "${editorWeb.url}", },
          },
        }`,
        "mcp.json",
        folder(".vscode"),
      ),
    ];
    const env = { REGION: "north", NODE: process.execPath, WEB: web.url, TOKEN: "tok-81c2f0" };
    const args = files.flatMap((file) => ["--config", file]);
    result = await probe(args, { only, env, cwd: project });
  });

  test("all load, and their keys name the servers, in order", () => {
    expect(result.code).toBe(0);
    const names = ["desktop", "code", "web", "cursor", "vscode", "editor-web"];
    expect(statusesOf(result)).toEqual(names.map((name) => `${name} ok`));
  });

  test("Claude Desktop's, with a byte-order mark and CRLF, keeps its arguments and env", () => {
    expect(desktop.starts()).toMatchObject([
      { args: ["a // b", "C:\\data"], env: { MODE: "fast", PORT: "5432" } },
    ]);
  });

  test("a disabled server is never started", () => expect(off.starts()).toEqual([]));

  test("Claude Code's variables and defaults are filled in", () => {
    expect(code.starts()[0].args).toEqual(["north/north", "fallback", "north"]);
    expect(web.requests[0].headers.authorization).toBe("Bearer tok-81c2f0");
  });

  test("Cursor's and VS Code's variables are filled in", () => {
    expect(cursor.starts()).toMatchObject([{ args: [process.env.HOME], env: { ZONE: "north" } }]);
    expect(vscode.starts()).toMatchObject([{ args: [project], cwd: join(project, "api") }]);
  });

  test("one entry's env and headers don't reach another", () => {
    expect(code.starts()[0].env.MODE).toBeUndefined();
    expect(editorWeb.requests[0].headers.authorization).toBeUndefined();
  });
});

describe("broken entries", () => {
  const unset = mock();
  let result;
  beforeAll(async () => {
    const mcpServers = {
      unset: { ...unset.entry, env: { KEY: "${STOCK_KEY}" } },
      prompted: { ...unset.entry, env: { KEY: "${input:stock-key}" } },
      empty: {},
      nulled: null,
      mistyped: { command: process.execPath, args: "server.js" },
      lost: { ...unset.entry, cwd: "/no/such/folder" },
      missing: { command: "./no-such-program" },
      resting: { command: "${NOT_NEEDED}", disabled: true },
      fine: mock().entry,
    };
    result = await probe(["--config", fileWith({ mcpServers })], { only });
  });

  test("are bad input, but don't hide the entry that works", () => {
    expect(result.code).toBe(2);
    const broken = ["unset", "prompted", "empty", "nulled", "mistyped", "lost", "missing"];
    expect(statusesOf(result)).toEqual([...broken.map((name) => `${name} failed`), "fine ok"]);
    expect(unset.starts()).toEqual([]);
  });

  test.each([
    ["unset", "STOCK_KEY"],
    ["prompted", "stock-key"],
    ["empty", "command"],
    ["mistyped", "args"],
    ["lost", "/no/such/folder"],
  ])("the error of %s names %s", (name, cause) => {
    expect(result.paths[name].error).toContain(cause);
    expect(result.stderr).toContain(cause);
  });

  test("don't keep a server that failed to start out of the closing error", () => {
    expect(result.stderr).toContain("no-such-program");
  });
});

test("--condition picks entries, and --env fills in and overrides an entry's own", async () => {
  const [skipped, picked] = [mock(), mock()];
  const env = { MODE: "saved", KEPT: "saved", KEY: "${input:stock-key}" };
  const file = fileWith({ servers: { skipped: skipped.entry, picked: { ...picked.entry, env } } });
  const args = ["--config", file, "--condition", "picked", "--env", "MODE=flag"];
  args.push("--env", "stock-key=typed");
  expect(statusesOf(await probe(args, { only }))).toEqual(["picked ok"]);
  expect(skipped.starts()).toEqual([]);
  expect(picked.starts()[0].env).toMatchObject({ MODE: "flag", KEPT: "saved", KEY: "typed" });
});

test("two files that use the same key can be compared", async () => {
  const saved = () => ["--config", fileWith({ mcpServers: { stock: mock().entry } })];
  const result = await probe([...saved(), ...saved(), "--names", "before,after"], { only });
  expect(statusesOf(result)).toEqual(["before ok", "after ok"]);
});

test.each([
  ["isn't JSON", '{\n"mcpServers": {\n"a": {"command" "node"}}}', /line 3/],
  ["has no servers", '{"editor.fontSize": 12}', /mcpServers/],
])("a file that %s exits 2, and is named", async (_, content, cause) => {
  const { code, stderr } = await probe(["--config", fileWith(content, "mine.json")], { only });
  expect(code).toBe(2);
  expect(stderr).toContain("mine.json");
  expect(stderr).toMatch(cause);
});
