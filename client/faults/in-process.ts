import { errorOutcome, type Outcome } from "../../rig/core/path.js";
import type { Call } from "../../rig/core/suite.js";
import { tryParse } from "../../rig/util/json.js";
import type { Injection, ReplyWriter } from "./faulted-call.js";
import { FaultInjector } from "./injector.js";
import type { FaultSchedule } from "./schedule.js";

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

/** Faults on handlers in this process. Each call is dressed as a request, so that the same effects serve. */
export class InProcessFaults {
  private readonly injector: FaultInjector;
  private calls = 0;

  constructor(schedule: FaultSchedule) {
    this.injector = new FaultInjector(schedule, { wire: "direct" });
  }

  /** `outcome` never resolves if a fault takes the reply. */
  call(
    { tool, input }: Call,
    run: () => Promise<Outcome>,
  ): { outcome: Promise<Outcome>; injection?: Injection } {
    this.calls += 1;
    const request = { id: this.calls, params: { name: tool, arguments: input } };
    let injection: Injection | undefined;
    const outcome = new Promise<Outcome>((resolve) => {
      const writer: ReplyWriter = {
        frame: (line) => line,
        async write([bytes]) {
          const read = bytes && outcomeOf(tryParse(String(bytes)) as Reply);
          if (read) resolve(read);
        },
      };
      injection = this.injector.admit(request, (call, substitute) => {
        if (substitute) void call.answerWith(substitute, writer);
        else
          void run().then((result) =>
            call.relay(
              JSON.stringify(result.channel === "result" ? { result } : { failure: result }),
              writer,
            ),
          );
      });
    });
    return { outcome, injection };
  }

  close(): void {
    this.injector.close();
  }
}
