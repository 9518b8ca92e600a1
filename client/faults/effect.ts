import type { Item } from "../../rig/core/path.js";

export type Wire = "direct" | "stdio" | "http";

export const ANYWHERE: Wire[] = ["direct", "stdio", "http"];
export const ON_MCP: Wire[] = ["stdio", "http"];

/** What the client gets in place of an answer from a server that never saw the call. */
export type Substitute =
  | { kind: "result"; result: Item }
  | { kind: "error"; error: { code: number; message: string }; toolsChanged?: boolean }
  | { kind: "status"; status: number; text: string }
  | { kind: "reset" }
  | { kind: "silence" };

/** What a fault can do to the far end. */
export interface ServerControl {
  wire: Wire;
  /** Resolves when the server's process has ended. */
  killServer?(): Promise<void>;
  hasSession?(): boolean;
  endSession?(): void;
}

/** What a fault can reach, for the one call that triggered it. */
export interface FaultContext extends ServerControl {
  tool: string;
  /** The tools that have been given a new name. It lasts through restarts. */
  renamed: Set<string>;
  /** Never resolves if the connection closes first. */
  sleep(ms: number): Promise<void>;
}

/** One kind of fault. Its hooks run in the order given here, and it counts as fired once one does. */
export interface Effect<F> {
  wires: Wire[];
  /**
   * Its call waits until each earlier one is settled, and later ones wait for it. So the same calls
   * are lost every time, however they overlap.
   */
  exclusive?: boolean;
  /** The client is left with no reply, so the call lasts until its timeout. */
  silent?: boolean;
  /** The result that it gives has lost the server's answer. */
  erases?: boolean;
  /** False if `request` would have nothing to act on. */
  canFire?(context: FaultContext): boolean;
  /** The call is not sent, and the client gets this in place of an answer. */
  request?(fault: F, context: FaultContext): Substitute | Promise<Substitute>;
  result?(fault: F, result: Item): Item;
  /** Gives the text that goes on the wire in place of the reply's frame. Other replies go past. */
  frame?(fault: F, text: string, context: FaultContext): string | Promise<string>;
  pieces?(fault: F, bytes: Buffer): Buffer[];
}
