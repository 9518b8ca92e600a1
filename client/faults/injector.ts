import type { Envelope } from "../../rig/util/jsonrpc.js";
import type { ServerControl, Substitute } from "./effect.js";
import { FaultedCall, type Injection } from "./faulted-call.js";
import type { FaultSchedule } from "./schedule.js";

/** Told of each call as it is taken, and of each fault as it fires. */
export interface FaultListener {
  onCall?(id: unknown, injection: Injection): void;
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
    private readonly server: ServerControl,
    private readonly listener: FaultListener = {},
  ) {}

  /** Takes a `tools/call`. In its turn, `go` is to send it, or give the client what comes instead. */
  admit(
    request: Envelope,
    go: (call: FaultedCall, substitute: Substitute | undefined) => void,
  ): Injection {
    const { id, params } = request;
    const tool = String(params?.name);
    const { renamed } = this.schedule;
    const context = { ...this.server, tool, renamed, sleep: (ms: number) => this.sleep(ms) };
    const call = new FaultedCall(
      request,
      this.schedule.next(tool, params?.arguments),
      context,
      (armed) => {
        if (this.closed) return false;
        armed.fired = true;
        this.listener.onFire?.(id, armed.fault.kind);
        return true;
      },
    );
    const earlier = call.exclusive ? [...this.open.values()].map(({ settled }) => settled) : [];
    this.open.set(id, call);
    void call.settled.then(() => this.open.delete(id));
    this.listener.onCall?.(id, call.injection);
    this.inTurn(async () => {
      await Promise.all(earlier);
      go(call, this.closed ? { kind: "reset" } : await call.before());
      if (call.exclusive) await call.settled;
    });
    return call.injection;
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
