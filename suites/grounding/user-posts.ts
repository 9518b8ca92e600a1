import { readData } from "../../rig/index.js";
import { LABELS, toLabel } from "./labels.js";
import type { Post } from "./posts.js";

/** Columns other than these and `id` are left alone, as an export may have many. */
export async function readPosts(file: string): Promise<Post[]> {
  const ids = new Set<string>();
  return (await readData(file, ["text", "label"])).map(({ get, fail }, index) => {
    const id = get("id") ?? `row-${index + 1}`;
    if (ids.has(id)) fail("id", `an earlier post is also "${id}". Give each its own`);
    ids.add(id);
    const label =
      toLabel(get("label") ?? "") ??
      fail("label", `"${get("label")}" is not one of ${LABELS.join(", ")}`);
    return { id, text: get("text") ?? "", label };
  });
}
