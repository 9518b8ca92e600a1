import type { PathLog, ToolPath } from "../../rig/core/path.js";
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
  return {
    instructions: path.instructions,
    list: () => path.list(),
    describe: path.describe?.bind(path),
    call: (name, input, signal) => path.call(name, input, signal),
    close: async () => ({ ...(await path.close()), ...(await clear(stage)) }),
  };
}
