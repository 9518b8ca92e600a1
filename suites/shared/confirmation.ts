// A write in two calls: the first previews it and gets a token, and the second spends the token.
import { randomBytes } from "node:crypto";
import type { CallContext } from "../../rig/index.js";

const TOKEN_LIFE_MS = 5 * 60_000;

/** Why a token did nothing. */
export type TokenRefusal =
  | "unknown"
  | "reused"
  | "expired"
  | "other_change"
  | "target_changed"
  | "declined"
  | "cancelled"
  | "prompt_failed";

/** `token_only` doesn't show that a person agreed: a model can pass a token back by itself. */
export type Method = "elicitation" | "token_only";

export interface ConfirmRequest<T> {
  token: string;
  /** Exactly what is to be done, as it was given to `issue`. */
  change: string;
  /** The target as it is now, likewise. */
  target(): Promise<string>;
  /** For the person, if the client can ask. It is called after `target`. */
  question(): string;
  context: CallContext;
  write(): Promise<T>;
}

interface Issued {
  change: string;
  target: string;
  expiresAt: number;
  spent: boolean;
}

async function answerTo(question: string, { ask }: CallContext): Promise<TokenRefusal | undefined> {
  const answer = ask ? await ask(question).catch(() => undefined) : "accept";
  if (answer === "accept") return undefined;
  return answer === undefined ? "prompt_failed" : answer === "decline" ? "declined" : "cancelled";
}

export class Confirmations {
  private readonly issued = new Map<string, Issued>();
  private writing: Promise<unknown> = Promise.resolve();

  constructor(private readonly now: () => number = Date.now) {}

  issue(change: string, target: string): string {
    // One that has long expired is forgotten, and is then refused as unknown.
    for (const [old, { expiresAt }] of this.issued) {
      if (expiresAt + TOKEN_LIFE_MS > this.now()) break;
      this.issued.delete(old);
    }
    const token = randomBytes(8).toString("hex");
    this.issued.set(token, { change, target, expiresAt: this.now() + TOKEN_LIFE_MS, spent: false });
    return token;
  }

  /** A token that is shown with another change is not spent. Any other try spends it, whatever comes of it. */
  async confirm<T>(
    request: ConfirmRequest<T>,
  ): Promise<{ refusal: TokenRefusal } | { value: T; method: Method }> {
    const issued = this.issued.get(request.token);
    if (!issued) return { refusal: "unknown" };
    if (issued.spent) return { refusal: "reused" };
    if (issued.change !== request.change) return { refusal: "other_change" };
    // Before the first `await`, so that of two calls that race, one wins.
    issued.spent = true;
    const staleness = async (): Promise<TokenRefusal | undefined> => {
      if (this.now() >= issued.expiresAt) return "expired";
      return (await request.target()) === issued.target ? undefined : "target_changed";
    };
    const { context } = request;
    const refusal =
      context.ask && ((await staleness()) ?? (await answerTo(request.question(), context)));
    if (refusal) return { refusal };
    // The target may have changed while the person thought, and no other write may come between this look and this write.
    const turn = this.writing.then(async () => {
      const stale = await staleness();
      const method: Method = context.ask ? "elicitation" : "token_only";
      return stale ? { refusal: stale } : { value: await request.write(), method };
    });
    this.writing = turn.catch(() => {});
    return turn;
  }
}
