import type { ModelError, RigFailure } from "../util/errors.js";
import type { Model } from "./model.js";
import type { ToolDefinition } from "./path.js";
import type { Task } from "./suite.js";
import type { Transcript } from "./transcript.js";

/** A transcript, with what the model was given at its start. */
export interface AgentRun extends Transcript {
  system: string;
  tools: ToolDefinition[];
  /** Why the model's API gave no reply, if that ended the run. */
  error?: ModelError;
  /** The suite's own code threw, so the run can't be scored. */
  failure?: RigFailure;
}

/** Who runs the loop. Grading, records, replay and reports are the same whichever agent it is. */
export interface Agent {
  /** If the model's API fails or `signal` aborts, it resolves with the turns so far, which were paid for. */
  run(task: Task, model: Model, signal: AbortSignal): Promise<AgentRun>;
}
