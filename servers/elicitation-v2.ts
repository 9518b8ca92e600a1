// On 2026-07-28 a server asks by answering `input_required`, and the client calls again with the
// answer. The handler is kept waiting meanwhile, so that it runs once, as on any other path.
import { randomUUID } from "node:crypto";
import {
  type CallToolResult,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Answer, CallContext } from "../rig/core/suite.js";
import { ANSWER_TIMEOUT_MS, NO_FIELDS } from "./elicitation.js";

type Reply = CallToolResult | InputRequiredResult;

/** Gives the answer, or none, and resolves with the handler's next word. */
type Resume = (answer: Answer | undefined) => Promise<Reply>;

const waiting = new Map<string, Resume>();

function begin(run: (context: CallContext) => Promise<CallToolResult>): Promise<Reply> {
  let reply = (_: Reply | Promise<Reply>): void => {};
  const next = (): Promise<Reply> =>
    new Promise((resolve) => {
      reply = resolve;
    });
  const ask = (message: string): Promise<Answer> =>
    new Promise((resolve, reject) => {
      const requestState = randomUUID();
      const timer = setTimeout(() => resume(undefined).catch(() => {}), ANSWER_TIMEOUT_MS).unref();
      const resume: Resume = (answer) => {
        clearTimeout(timer);
        waiting.delete(requestState);
        if (answer) resolve(answer);
        else reject(new Error("The client gave no answer."));
        return next();
      };
      waiting.set(requestState, resume);
      reply(
        inputRequired({
          requestState,
          inputRequests: { confirm: inputRequired.elicit({ message, requestedSchema: NO_FIELDS }) },
        }),
      );
    });
  const first = next();
  const result = run({ ask });
  const finish = (): void => reply(result);
  result.then(finish, finish);
  return first;
}

export function withElicitation(
  { mcpReq }: ServerContext,
  canAsk: boolean,
  run: (context: CallContext) => Promise<CallToolResult>,
): Promise<Reply> {
  const state = mcpReq.requestState();
  if (typeof state !== "string") return canAsk ? begin(run) : run({});
  const resume = waiting.get(state);
  if (!resume) throw new Error("That question is no longer open. Make the call again.");
  const response = inputResponse(mcpReq.inputResponses, "confirm");
  return resume(response.kind === "elicit" ? response.action : undefined);
}
