import { errorOutcome, type Outcome } from "../../rig/core/path.js";
import type { Call } from "../../rig/core/suite.js";
import { tryParse } from "../../rig/util/json.js";
import type { Injection, ReplyWriter } from "./faulted-call.js";
import type { FaultInjector } from "./injector.js";

type Reply = {
  result?: Partial<Outcome>;
  error?: { code: number; message: string };
  failure?: Outcome;
};

/** With no wire, an injected error of any kind is an error result. Undefined for a notification. */
function outcomeOf({ result, error, failure }: Reply): Outcome | undefined {
  if (error) return { ...errorOutcome("result", error.message), code: error.code };
  return failure ?? (result && { content: [], isError: false, channel: "result", ...result });
}

/**
 * Faults on a handler in this process. The call is dressed as a request, so that the same effects
 * serve. `outcome` never resolves if a fault takes the reply.
 */
export function callWithFaults(
  injector: FaultInjector,
  { tool, input }: Call,
  run: () => Promise<Outcome>,
): { outcome: Promise<Outcome>; injection?: Injection } {
  const request = { id: Symbol(), params: { name: tool, arguments: input } };
  let injection: Injection | undefined;
  const outcome = new Promise<Outcome>((resolve) => {
    const writer: ReplyWriter = {
      frame: (line) => line,
      async write([bytes]) {
        const read = bytes && outcomeOf(tryParse(String(bytes)) as Reply);
        if (read) resolve(read);
      },
    };
    injection = injector.admit(request, async (call, substitute) => {
      if (substitute) return call.answerWith(substitute, writer);
      const result = await run();
      const reply: Reply = result.channel === "result" ? { result } : { failure: result };
      return call.relay(JSON.stringify(reply), writer);
    });
  });
  return { outcome, injection };
}
