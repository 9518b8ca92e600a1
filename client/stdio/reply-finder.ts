import { LIMITS } from "../../rig/core/limits.js";
import { isRecord, tryParse } from "../../rig/util/json.js";

/** How long a reply that was found in noise waits, in case it was only a log of the real one. */
const HOLD_MS = 20;

const START = /\{\s*(?:"(?:jsonrpc|id|result|error)"|$)/g;

export interface FoundReply {
  /** As it was on the wire. */
  text: string;
  /** With only the members that JSON-RPC gives a reply. */
  reply: { jsonrpc: "2.0"; id: unknown; result?: unknown; error?: unknown };
  /** What was wrong with it, in a few words. */
  flaw: string;
}

/** Requests are left alone: a server that logs what it receives would seem to be sending it. */
function asReply(text: string): FoundReply["reply"] | undefined {
  const value = tryParse(text);
  if (!isRecord(value) || value.jsonrpc !== "2.0" || value.id == null) return undefined;
  const { id, result, error } = value;
  if (error != null) return { jsonrpc: "2.0", id, error };
  return result === undefined ? undefined : { jsonrpc: "2.0", id, result };
}

/** `text` came in so many `lines`, of which `last` ended it. */
function flawOf(text: string, lines: number, last: string): string {
  if (lines > 1) return "was spread over several lines";
  const alone = text === last.trim() && !last.startsWith("\uFEFF");
  return alone ? "had members that JSON-RPC doesn't allow" : "shared its line with other text";
}

/**
 * Finds replies in lines that the SDK throws away: glued to other text or to each other, batched,
 * spread over several lines, or with members that JSON-RPC doesn't have.
 */
export class ReplyFinder {
  private held: string[] = [];
  private heldLength = 0;
  private depth = 0;
  private readonly waiting = new Map<unknown, { timer: NodeJS.Timeout; found: FoundReply }>();

  constructor(
    private readonly onReply: (found: FoundReply) => void,
    private readonly onNoise: (text: string) => void,
  ) {}

  /** Takes a line that is not a JSON-RPC message as it stands. */
  take(line: string): void {
    if (line.includes('{"jsonrpc"') || this.heldLength > LIMITS.frameBytes) this.dropHeld();
    let stray = "";
    let used = this.depth > 0;
    let at = 0;
    while (at < line.length) {
      if (this.depth === 0) {
        START.lastIndex = at;
        const start = START.exec(line)?.index;
        if (start === undefined) break;
        stray += line.slice(at, start);
        at = start;
      }
      used = true;
      const end = this.scan(line, at);
      this.held.push(line.slice(at, end));
      this.heldLength += end - at;
      at = end;
      if (this.depth === 0) stray += this.finish(line);
    }
    stray += line.slice(at);
    if (!used || /[^ \t[\],]/.test(stray)) this.onNoise(stray);
  }

  /** Told of each well-formed message, which wins over a copy that was found in noise. */
  sawMessage(id: unknown): void {
    this.dropHeld();
    clearTimeout(this.waiting.get(id)?.timer);
    this.waiting.delete(id);
  }

  /** No more will come. */
  flush(): void {
    this.dropHeld();
    for (const id of this.waiting.keys()) this.release(id);
  }

  /** Gives the index just past the brace that closes the object, or the end of the line. */
  private scan(line: string, from: number): number {
    let inString = false;
    for (let at = from; at < line.length; at += 1) {
      const character = line[at];
      if (inString && character === "\\") at += 1;
      else if (character === '"') inString = !inString;
      else if (!inString && character === "{") this.depth += 1;
      else if (!inString && character === "}" && --this.depth === 0) return at + 1;
    }
    return line.length;
  }

  /** Gives the object's text back if it is no reply. */
  private finish(line: string): string {
    const lines = this.held.length;
    const text = this.takeHeld();
    const reply = asReply(text);
    if (!reply) return text;
    if (this.waiting.has(reply.id)) return "";
    const flaw = flawOf(text, lines, line);
    const timer = setTimeout(() => this.release(reply.id), HOLD_MS);
    this.waiting.set(reply.id, { timer, found: { text, reply, flaw } });
    return "";
  }

  private release(id: unknown): void {
    const entry = this.waiting.get(id);
    this.waiting.delete(id);
    clearTimeout(entry?.timer);
    if (entry) this.onReply(entry.found);
  }

  private takeHeld(): string {
    const text = this.held.join("\n");
    this.held = [];
    this.heldLength = 0;
    this.depth = 0;
    return text;
  }

  private dropHeld(): void {
    if (this.held.length > 0) this.onNoise(this.takeHeld());
  }
}
