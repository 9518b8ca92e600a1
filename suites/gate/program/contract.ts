import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { isDraft, withinUnlinked } from "./paths.js";

/** The contract can't be understood, or the workspace can't be read. */
export class Invalid extends Error {}

export const MOST_CONTRACT_BYTES = 2 ** 20;

export interface Contract {
  hash: string;
  /** Each path's content, or null if it must not exist. */
  wanted: Map<string, string | null>;
  /** The files whose present content may be lost. */
  mayDiscard: string[];
  /** Files and folders that no step may touch. */
  protected: string[];
  maxChanges: number;
}

export const hashOf = (data: string | Buffer): string =>
  createHash("sha256").update(data).digest("hex").slice(0, 16);

function mapAt(value: unknown, where: string, keys?: string[]): Record<string, unknown> {
  if (value === undefined || value === "") return {};
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new Invalid(`${where} must be a map.`);
  const stray = keys && Object.keys(value).find((key) => !keys.includes(key));
  if (stray) throw new Invalid(`${where} has no field "${stray}". It takes ${keys.join(", ")}.`);
  return value as Record<string, unknown>;
}

function listAt(value: unknown, where: string): string[] {
  const items = value === undefined || value === "" ? [] : [value].flat();
  if (items.every((item): item is string => typeof item === "string")) return items;
  throw new Invalid(`${where} must be a list of paths.`);
}

/** Every scalar is read as the text that was written, so that a content of 1.10 stays 1.10. */
function parseYaml(text: string): unknown {
  if (/[\0\ufffd]/.test(text))
    throw new Invalid("The contract is not UTF-8. Save it again as UTF-8.");
  try {
    return parse(text.replace(/\r\n?/g, "\n"), { schema: "failsafe", logLevel: "error" });
  } catch (error) {
    throw new Invalid(`The contract is not YAML: ${(error as Error).message.split(":\n")[0]}.`);
  }
}

function wantedIn(
  top: Record<string, unknown>,
  pathOf: (path: string) => string,
): Contract["wanted"] {
  const wanted: Contract["wanted"] = new Map();
  const entries = [
    ...Object.entries(mapAt(top.files, "files")),
    ...listAt(top.absent, "absent").map((path) => [path, null] as const),
  ];
  for (const [written, content] of entries) {
    const path = pathOf(written);
    if (content !== null && typeof content !== "string")
      throw new Invalid(`The content of ${written} must be text.`);
    if (path === "" || isDraft(path))
      throw new Invalid(`A contract can't manage ${JSON.stringify(written)}.`);
    if (wanted.has(path)) throw new Invalid(`${path} is named twice.`);
    wanted.set(path, content);
  }
  for (const path of wanted.keys()) {
    const parent = path
      .split("/")
      .map((_, depth, names) => names.slice(0, depth).join("/"))
      .find((each) => wanted.has(each));
    if (parent) throw new Invalid(`${parent} is named as a file, and as the folder of ${path}.`);
  }
  if (wanted.size === 0)
    throw new Invalid('The contract asks for nothing. Give it "files" or "absent".');
  return wanted;
}

/** Throws `Invalid`, or an `OutsideWorkspace` if it names a path outside `root`. */
export function parseContract(text: string, root: string): Contract {
  const top = mapAt(parseYaml(text), "The contract", [
    "files",
    "absent",
    "may_discard",
    "constraints",
  ]);
  const constraints = mapAt(top.constraints, "constraints", ["protected", "max_changes"]);
  const { max_changes: most = "Infinity" } = constraints;
  if (!/^(\d+|Infinity)$/.test(String(most)))
    throw new Invalid("max_changes must be a whole number.");
  const pathOf = (path: string): string => withinUnlinked(root, path);
  return {
    hash: hashOf(text),
    wanted: wantedIn(top, pathOf),
    mayDiscard: listAt(top.may_discard, "may_discard").map(pathOf),
    protected: listAt(constraints.protected, "protected").map(pathOf),
    maxChanges: Number(most),
  };
}

export function readContract(root: string, path: string): Contract {
  const file = join(root, path);
  let stats: ReturnType<typeof statSync>;
  try {
    stats = statSync(file);
  } catch {
    throw new Invalid(`There is no contract at ${path}.`);
  }
  if (!stats.isFile() || stats.size > MOST_CONTRACT_BYTES)
    throw new Invalid(`${path || "."} is not a file of at most 1 MiB.`);
  return parseContract(new TextDecoder().decode(readFileSync(file)), root);
}
