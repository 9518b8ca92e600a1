// What a program can rely on in a build of wirerig. test/fixtures/released holds this for past releases.
import { join } from "node:path";

const kindOf = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

/** Each field and the kind of its value, as "paths[].name: string". A tool's own JSON is left out. */
function fieldsOf(value, path = "") {
  const here = path ? [`${path}: ${kindOf(value)}`] : [];
  if (/(input_schema|inputSchema|\.before|\.after|(calls|content)\[\]\.input)$/.test(path))
    return here;
  if (Array.isArray(value))
    return [...here, ...value.flatMap((each) => fieldsOf(each, `${path}[]`))];
  const entries = kindOf(value) === "object" ? Object.entries(value) : [];
  return [
    ...here,
    ...entries.flatMap(([key, each]) => fieldsOf(each, path ? `${path}.${key}` : key)),
  ];
}

const listed = (value) => [...new Set(fieldsOf(value))].sort();

/** `run` gives a command's stdout, and `read` a file's text. */
export async function jsonFields(run, read, out) {
  const json = async (...args) => listed(JSON.parse(await run(args)));
  const conditions = ["--condition", "direct,mcp,mcp-crash-restart"];
  await run(["experiment", "--model", "scripted", ...conditions, "--n", "2", "--out", out]);
  const records = read(join(out, "records.jsonl")).trim().split("\n");
  const probe = ["--condition", "direct,mcp", "--fault", "empty", "--out", join(out, "probe")];
  return {
    "records.jsonl": listed(records.map((line) => JSON.parse(line))),
    "report --format json": await json("report", out, "--format", "json"),
    "report --format csv": (await run(["report", out, "--format", "csv"]))
      .split(/\r?\n/)[0]
      .split(","),
    "replay --json": await json(
      "replay",
      out,
      "--baseline",
      "direct",
      "--condition",
      "mcp",
      "--json",
    ),
    "probe --json": await json("probe", ...probe, "--json"),
    "guardrail --json": await json("guardrail", "--json"),
  };
}

/** Each flag, with "<>" if it takes a value. */
export const flagsIn = (help) =>
  [...help.matchAll(/^ {2}(--[\w-]+)( <)?/gm)].map(([, flag, value]) =>
    value ? `${flag} <>` : flag,
  );
