import { type PathLog, type ToolPath, wrapPath } from "../../rig/core/path.js";
import type { Stage } from "../../rig/core/suite.js";
import { messageOf } from "../../rig/util/errors.js";

/** Never rejects: by now a run may have been paid for. */
async function clear(stage: Stage): Promise<Pick<PathLog, "state" | "stageError">> {
  try {
    return { state: await stage.close() };
  } catch (error) {
    return { stageError: messageOf(error) };
  }
}

/** The stage is cleared when the path closes or fails to open, and its last state joins the path's log. */
export async function inWorkspace(stage: Stage, open: () => Promise<ToolPath>): Promise<ToolPath> {
  const path = await open().catch(async (error) => {
    await clear(stage);
    throw error;
  });
  return wrapPath(path, {
    // A path with no log is never kept for a later run, which needs a stage of its own.
    log: undefined,
    close: async () => ({ ...(await path.close()), ...(await clear(stage)) }),
  });
}
