import type { Catalog, Item } from "../../core/path.js";
import { timeForAServer } from "../../schema/compat/limits.js";
import { listOf, recordOf } from "../../util/json.js";
import { diffEntries, diffValues, type Edit, type Entries, numbered } from "../diff.js";
import type { Level, PathProbe } from "../format.js";
import { type Found, found } from "./found.js";
import { metadataJudge } from "./tools.js";

/** What identifies an item of each list. */
const LISTS = {
  prompts: "name",
  resources: "uri",
  resourceTemplates: "uriTemplate",
} as const;

/** Clients put these before a model, or before the person who chooses for it. */
const SHOWN = ["name", "description", "mimeType", "arguments"];

const keyedBy = (field: string, items: unknown[]): Entries =>
  numbered(items, (item) => String(recordOf(item)[field]));

const withArgumentsByName = (item: Item): Item => ({
  ...item,
  arguments: Object.fromEntries(keyedBy("name", listOf(item.arguments))),
});

function listLevel({ keys, kind, after }: Edit): Level {
  if (kind === "reordered") return "cosmetic";
  const [field, , part] = keys;
  if (field === undefined || (field === "arguments" && part === undefined)) {
    return kind === "removed" || recordOf(after).required === true ? "breaking" : "model-visible";
  }
  if (field === "arguments" && part === "required")
    return after === true ? "breaking" : "model-visible";
  return SHOWN.includes(part ?? field) ? "model-visible" : "cosmetic";
}

function listDifferences(before: Catalog, after: Catalog): Found[] {
  return Object.entries(LISTS).flatMap(([section, id]) => {
    const [old, now] = [before, after].map((catalog) => {
      const items = catalog[section as keyof typeof LISTS];
      return items && keyedBy(id, section === "prompts" ? items.map(withArgumentsByName) : items);
    });
    if (!old) return [];
    if (!now)
      return [
        found(section, "", { keys: [], kind: "removed", before: "a list that worked" }, "breaking"),
      ];
    return [...diffEntries(old, now)].map(({ keys: [item = "", ...keys], ...rest }) =>
      found(section, item, { keys, ...rest }, listLevel({ keys, ...rest })),
    );
  });
}

function metadataDifferences(before: PathProbe, after: PathProbe): Found[] {
  const old = new Map(before.tools?.map(({ name }, index) => [name, before.catalog?.tools[index]]));
  const time = timeForAServer();
  return (after.tools ?? []).flatMap(({ name }, index) => {
    const [was, is] = [old.get(name), after.catalog?.tools[index]];
    if (!was || !is) return [];
    const judge = metadataJudge(was, is, time);
    return [...diffValues(was, is)].map((edit) => {
      const { level, ...why } = judge(edit);
      return { ...found("tools", name, edit, level), ...why, itemNames: [is.name, String(index)] };
    });
  });
}

/** In what two servers say of themselves. A path with no server has nothing to compare. */
export function catalogDifferences(before: PathProbe, after: PathProbe): Found[] {
  if (!before.catalog || !after.catalog) return [];
  const [old, now] = [before, after].map(
    ({ catalog, revision }): Entries => [
      ["instructions", catalog?.instructions || undefined],
      ["server", catalog?.server],
      ["capabilities", catalog?.capabilities],
      ["revision", revision],
    ],
  ) as [Entries, Entries];
  const ofServer = [...diffEntries(old, now)].map(({ keys: [section = "", ...keys], ...rest }) => {
    const level = section === "instructions" ? "model-visible" : "cosmetic";
    return found(section, "", { keys, ...rest }, level);
  });
  return [
    ...metadataDifferences(before, after),
    ...listDifferences(before.catalog, after.catalog),
    ...ofServer,
  ];
}
