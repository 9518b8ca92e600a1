import type { Envelope } from "../../rig/util/jsonrpc.js";
import type { Instead, Stage } from "./effect.js";
import { type Fate, FaultedCall } from "./faulted-call.js";
import type { FaultSchedule } from "./schedule.js";

/** Told of each call as it is taken, and of each fault as it fires. */
export interface Witness {
  onCall?(id: unknown, fate: Fate): void;
  onFire?(id: unknown, kind: string): void;
}

/**
 * Applies faults to the calls between a client and one server. It knows JSON-RPC, and neither an
 * SDK nor a wire, so the server may be in any language.
 */
export class FaultInjector {
  private readonly open = new Map<unknown, FaultedCall>();
  private readonly timers = new Set<NodeJS.Timeout>();
  private queue: Promise<unknown> = Promise.resolve();
  closed = false;

  constructor(
    readonly schedule: FaultSchedule,
    private readonly stage: Stage,
    private readonly witness: Witness = {},
  ) {}

  /** Takes a `tools/call`. In its turn, `go` is to send it, or give the client what comes instead. */
  admit(request: Envelope, go: (call: FaultedCall, instead: Instead | undefined) => void): Fate {
    const { id, params } = request;
    const tool = String(params?.name);
    const { renamed } = this.schedule;
    const setting = { ...this.stage, tool, renamed, sleep: (ms: number) => this.sleep(ms) };
    const call = new FaultedCall(
      request,
      this.schedule.next(tool, params?.arguments),
      setting,
      (armed) => {
        if (this.closed) return false;
        armed.fired = true;
        this.witness.onFire?.(id, armed.fault.kind);
        return true;
      },
    );
    const earlier = call.alone ? [...this.open.values()].map(({ settled }) => settled) : [];
    this.open.set(id, call);
    void call.settled.then(() => this.open.delete(id));
    this.witness.onCall?.(id, call.fate);
    this.inTurn(async () => {
      await Promise.all(earlier);
      go(call, this.closed ? { kind: "reset" } : await call.before());
      if (call.alone) await call.settled;
    });
    return call.fate;
  }

  /** Runs `work` after all that the client sent before it. */
  inTurn(work: () => unknown): void {
    this.queue = this.queue.then(work);
  }

  /** The call that a message from the server answers, if it is still awaited. */
  answeredBy({ id, method }: Envelope): FaultedCall | undefined {
    return method === undefined ? this.open.get(id) : undefined;
  }

  /** Told of each message from the client that is no call. */
  notice({ method, params }: Envelope): void {
    if (method === "notifications/cancelled") this.open.get(params?.requestId)?.settle();
  }

  /** Drops whatever is still held back. */
  close(): void {
    this.closed = true;
    this.timers.forEach(clearTimeout);
    for (const call of this.open.values()) call.settle();
  }

  private sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      if (this.closed) return;
      const timer = setTimeout(() => {
        this.timers.delete(timer);
        resolve();
      }, ms);
      this.timers.add(timer);
    });
  }
}
