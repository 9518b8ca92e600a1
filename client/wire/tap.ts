import { LIMITS } from "../../rig/core/limits.js";
import type { Frame, Incident, IncidentCode } from "../../rig/core/path.js";
import type { Conceal } from "../../rig/secrets/conceal.js";

/** Room for the longest lists that the limits allow. */
const MAX_FRAMES = 10_000;
const MAX_LENGTH = 2 * LIMITS.frameBytes;
const MAX_NON_REPLIES = 100;
const MAX_ERRORS = 100;
const MAX_DETAILS = 3;
const MAX_QUOTE = 300;

/** Keeps the start of what crossed the wire, so that memory stays flat however long it runs. */
export class Tap {
  readonly frames: Frame[] = [];
  readonly errors: string[] = [];
  private readonly byKind = new Map<string, Incident>();
  private length = 0;
  private nonReplies = 0;

  constructor(readonly conceal: Conceal = (text) => text) {}

  get incidents(): Incident[] {
    return [...this.byKind.values()];
  }

  frame(from: Frame["from"], text: string): void {
    if (this.frames.length >= MAX_FRAMES || this.length >= MAX_LENGTH) return;
    this.length += text.length;
    this.frames.push({ from, text });
  }

  /** A notification, or noise. Few are kept, so that a flood of them can't crowd out replies. */
  nonReply(text: string): void {
    if (this.nonReplies >= MAX_NON_REPLIES || this.length >= LIMITS.frameBytes) return;
    this.nonReplies += 1;
    this.frame("server", text);
  }

  error(message: string): void {
    if (this.errors.length < MAX_ERRORS) this.errors.push(this.quote(message));
  }

  incident(code: IncidentCode, detail: string, tool = ""): void {
    const key = `${code} ${tool}`;
    const incident = this.byKind.get(key) ?? { code, tool, count: 0, details: [] };
    this.byKind.set(key, incident);
    incident.count += 1;
    if (incident.details.length >= MAX_DETAILS) return;
    const quoted = this.quote(detail);
    if (!incident.details.includes(quoted)) incident.details.push(quoted);
  }

  /** Concealed first, since a secret that has been cut in half can't be. */
  private quote(text: string): string {
    return this.conceal(text).slice(0, MAX_QUOTE);
  }
}
