import { setTimeout as sleep } from "node:timers/promises";
import { recordOf } from "../../rig/util/json.js";
import { type Envelope, isSuccess, peek } from "../../rig/util/jsonrpc.js";
import type { FaultContext, Substitute } from "./effect.js";
import { unknownTool } from "./kinds/tools-change.js";
import type { ArmedFault } from "./schedule.js";

/** What was injected into one request. The client can't see this, so no recovery may use it. */
export interface Injection {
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
export interface ReplyWriter {
  /** A message as it goes on this wire. */
  frame(line: string): string;
  /** Writes the pieces of a frame one by one, with nothing between them. */
  write(pieces: Buffer[]): Promise<void>;
}

const PIECE_GAP_MS = 2;

/** With a pause between pieces, so that each is read on its own. */
export async function writeInPieces(
  pieces: Buffer[],
  write: (bytes: Buffer) => void,
): Promise<void> {
  for (const [index, piece] of pieces.entries()) {
    if (index > 0) await sleep(PIECE_GAP_MS);
    write(piece);
  }
}

/** One `tools/call`, and the faults that it has triggered. */
export class FaultedCall {
  readonly injection: Injection = { faults: [], sent: false, replaced: false };
  readonly exclusive: boolean;
  /** Resolves when the client has all that it will get, or has given up. */
  readonly settled: Promise<void>;
  settle = (): void => {};
  /** Not a byte of a reply is to come. */
  silenced = false;

  constructor(
    private readonly request: Envelope,
    private readonly armed: ArmedFault[],
    private readonly context: FaultContext,
    private readonly onFire: (armed: ArmedFault) => boolean,
  ) {
    this.exclusive = armed.some(({ effect }) => effect.exclusive);
    this.settled = new Promise((resolve) => {
      this.settle = resolve;
    });
  }

  /** What the client is to get in place of the server's answer, if anything. */
  async before(): Promise<Substitute | undefined> {
    const { renamed, tool } = this.context;
    const first = this.armed.find(
      ({ effect }) => effect.request && (effect.canFire?.(this.context) ?? true),
    );
    if (first) this.fire(first);
    let substitute = await first?.effect.request?.(first.fault, this.context);
    if (renamed.has(tool)) substitute ??= unknownTool(tool);
    this.injection.replaced = substitute !== undefined;
    this.injection.sent = substitute === undefined;
    this.silenced = substitute?.kind === "silence";
    return substitute;
  }

  /** Writes the reply that a fault has made up, if it is one that JSON-RPC can carry. */
  async answerWith(substitute: Substitute, writer: ReplyWriter): Promise<void> {
    const envelope = { jsonrpc: "2.0", id: this.request.id };
    if (substitute.kind === "error") {
      if (substitute.toolsChanged) await writer.write([Buffer.from(writer.frame(LIST_CHANGED))]);
      await this.pass(JSON.stringify({ ...envelope, error: substitute.error }), writer);
    } else if (substitute.kind === "result") {
      const modern =
        "io.modelcontextprotocol/protocolVersion" in recordOf(this.request.params?._meta);
      const result = { ...substitute.result, ...(modern && { resultType: "complete" }) };
      await this.pass(JSON.stringify({ ...envelope, result }), writer);
    }
    this.settle();
  }

  /** Writes the server's reply, as the faults leave it. `raw` is its frame as it came. */
  async relay(line: string, writer: ReplyWriter, raw?: Buffer): Promise<void> {
    this.injection.ran = isSuccess(peek(line));
    if (raw && this.armed.length === 0) await writer.write([raw]);
    else await this.pass(line, writer);
    this.settle();
  }

  private fire(armed: ArmedFault): void {
    if (this.onFire(armed)) this.injection.faults.push(armed.fault.kind);
  }

  private async pass(line: string, writer: ReplyWriter): Promise<void> {
    let text = writer.frame(this.withResultChanged(line));
    for (const armed of this.armed) {
      // Once a fault has taken the reply, those after it have nothing to act on, and don't fire.
      if (!text || !armed.effect.frame) continue;
      this.fire(armed);
      const next = armed.effect.frame(armed.fault, text, this.context);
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
    await writer.write(pieces);
  }

  private withResultChanged(line: string): string {
    const changing = this.armed.filter(({ effect }) => effect.result);
    const reply = changing.length > 0 ? peek(line) : {};
    if (!reply.result) return line;
    for (const armed of changing) {
      this.fire(armed);
      reply.result = armed.effect.result?.(armed.fault, recordOf(reply.result));
      this.injection.replaced ||= armed.effect.erases === true;
    }
    return JSON.stringify(reply);
  }
}
