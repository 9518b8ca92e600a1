import { type Way, wrapPath } from "../../rig/core/path.js";
import { leanTool } from "../../rig/schema/lean.js";

/** The same tools, without the keywords of their schemas that tell a model nothing. */
export const way: Way = (path) =>
  wrapPath(path, { list: async () => (await path.list()).map(leanTool) });
