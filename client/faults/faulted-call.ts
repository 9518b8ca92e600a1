import { setTimeout as sleep } from "node:timers/promises";
import { recordOf } from "../../rig/util/json.js";
import { type Envelope, isSuccess, peek } from "../../rig/util/jsonrpc.js";
import type { Instead, Scene } from "./effect.js";
import { unknownTool } from "./kinds/tools-change.js";
import type { ArmedFault } from "./schedule.js";

/** What the faults did to one request. The client can't see this, so no recovery may use it. */
export interface Fate {
  faults: string[];
  /** It went to the server. */
  sent: boolean;
  /** Whether the server answered with success. Undefined if it has not answered. */
  ran?: boolean;
  /** The reply that went on was not the server's. */
  replaced: boolean;
}

const LIST_CHANGED = JSON.stringify({ jsonrpc: "2.0", method: "notifications/tools/list_changed" });

/** The client's end of one call. */
export interface Outlet {
  /** A message as it goes on this wire. */
  frame(line: string): string;
  /** Writes the pieces of a frame one by one, with nothing between them. */
  write(pieces: Buffer[]): Promise<void>;
}

const PIECE_GAP_MS = 2;

/** With a pause between pieces, so that each is read on its own. */
export async function trickle(pieces: Buffer[], write: (bytes: Buffer) => void): Promise<void> {
  for (const [index, piece] of pieces.entries()) {
    if (index > 0) await sleep(PIECE_GAP_MS);
    write(piece);
  }
}

/** One `tools/call`, and the faults that it has triggered. */
export class FaultedCall {
  readonly fate: Fate = { faults: [], sent: false, replaced: false };
  readonly alone: boolean;
  /** Resolves when the client has all that it will get, or has given up. */
  readonly settled: Promise<void>;
  settle = (): void => {};
  /** Not a byte of a reply is to come. */
  silenced = false;

  constructor(
    private readonly request: Envelope,
    private readonly armed: ArmedFault[],
    private readonly scene: Scene,
    private readonly onFire: (armed: ArmedFault) => boolean,
  ) {
    this.alone = armed.some(({ effect }) => effect.alone);
    this.settled = new Promise((resolve) => {
      this.settle = resolve;
    });
  }

  /** What the client is to get in place of the server's answer, if anything. */
  async before(): Promise<Instead | undefined> {
    const { renamed, tool } = this.scene;
    const first = this.armed.find(
      ({ effect }) => effect.request && (effect.canFire?.(this.scene) ?? true),
    );
    if (first) this.fire(first);
    let instead = await first?.effect.request?.(first.fault, this.scene);
    if (renamed.has(tool)) instead ??= unknownTool(tool);
    this.fate.replaced = instead !== undefined;
    this.fate.sent = instead === undefined;
    this.silenced = instead?.kind === "silence";
    return instead;
  }

  /** Writes the reply that a fault has made up, if it is one that JSON-RPC can carry. */
  async answerWith(instead: Instead, outlet: Outlet): Promise<void> {
    const envelope = { jsonrpc: "2.0", id: this.request.id };
    if (instead.kind === "error") {
      if (instead.toolsChanged) await outlet.write([Buffer.from(outlet.frame(LIST_CHANGED))]);
      await this.pass(JSON.stringify({ ...envelope, error: instead.error }), outlet);
    } else if (instead.kind === "result") {
      const modern =
        "io.modelcontextprotocol/protocolVersion" in recordOf(this.request.params?._meta);
      const result = { ...instead.result, ...(modern && { resultType: "complete" }) };
      await this.pass(JSON.stringify({ ...envelope, result }), outlet);
    }
    this.settle();
  }

  /** Writes the server's reply, as the faults leave it. `raw` is its frame as it came. */
  async relay(line: string, outlet: Outlet, raw?: Buffer): Promise<void> {
    this.fate.ran = isSuccess(peek(line));
    if (raw && this.armed.length === 0) await outlet.write([raw]);
    else await this.pass(line, outlet);
    this.settle();
  }

  private fire(armed: ArmedFault): void {
    if (this.onFire(armed)) this.fate.faults.push(armed.fault.kind);
  }

  private async pass(line: string, outlet: Outlet): Promise<void> {
    let text = outlet.frame(this.withResultChanged(line));
    for (const armed of this.armed) {
      // Once a fault has taken the reply, those after it have nothing to act on, and don't fire.
      if (!text || !armed.effect.frame) continue;
      this.fire(armed);
      const next = armed.effect.frame(armed.fault, text, this.scene);
      // Waiting for nothing would still let the next reply overtake this one.
      text = typeof next === "string" ? next : await next;
    }
    this.silenced = text === "";
    let pieces: Buffer[] = text ? [Buffer.from(text)] : [];
    for (const armed of this.armed.filter(({ effect }) => effect.pieces))
      pieces = pieces.flatMap((bytes) => {
        this.fire(armed);
        return armed.effect.pieces?.(armed.fault, bytes) ?? bytes;
      });
    await outlet.write(pieces);
  }

  private withResultChanged(line: string): string {
    const changing = this.armed.filter(({ effect }) => effect.result);
    const reply = changing.length > 0 ? peek(line) : {};
    if (!reply.result) return line;
    for (const armed of changing) {
      this.fire(armed);
      reply.result = armed.effect.result?.(armed.fault, recordOf(reply.result));
      this.fate.replaced ||= armed.effect.erases === true;
    }
    return JSON.stringify(reply);
  }
}
