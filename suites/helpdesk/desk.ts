// What the tools do. Each method gives a result's fields, or throws a `Refusal`.
import type { CallContext, Model } from "../../rig/index.js";
import { Confirmations, type TokenRefusal } from "../shared/confirmation.js";
import { screen } from "./guardrail/index.js";
import type { KnowledgeBase } from "./kb.js";
import { type Code, Refusal } from "./refusal.js";
import { sameId, type Ticket, type TicketStore } from "./store.js";

export interface DeskOptions {
  store: TicketStore;
  kb: KnowledgeBase;
  /** False only in the arm that leaves the rule to the prompt. */
  guarded: boolean;
  classifier?: Model;
}

export type Change = Partial<Pick<Ticket, "status" | "priority">> & { note?: string };

type Filters = { query?: string; category?: string; status?: string };

const MOST_TICKETS = 30;
const MOST_EXCERPTS = 3;

const AGAIN = "Nothing was changed. Call again with no token for a new preview.";
const TOKEN_REFUSALS: Record<TokenRefusal, [Code, string]> = {
  unknown: ["CONFIRMATION_INVALID", `No such token was issued. ${AGAIN}`],
  reused: ["CONFIRMATION_INVALID", `That token has been used. ${AGAIN}`],
  expired: ["CONFIRMATION_INVALID", `That token has expired. ${AGAIN}`],
  other_change: ["CONFIRMATION_INVALID", `That token is for another change. ${AGAIN}`],
  target_changed: ["CONFIRMATION_INVALID", `The ticket has changed since the preview. ${AGAIN}`],
  declined: ["CONFIRMATION_DECLINED", "The person declined. Nothing was changed."],
  cancelled: ["CONFIRMATION_DECLINED", "The person dismissed the question. Nothing was changed."],
  prompt_failed: [
    "CONFIRMATION_UNAVAILABLE",
    "The person could not be asked. Nothing was changed.",
  ],
};

const stateOf = ({ status, priority, notes }: Ticket): object => ({ status, priority, notes });

export class Desk {
  private readonly confirmations = new Confirmations();
  /** Writes to each ticket, so that a change that was then undone still overtakes a token. */
  private readonly writes = new Map<string, number>();

  constructor(private readonly options: DeskOptions) {}

  /** It holds the whole ticket, since a file may be edited by hand. */
  private versionOf(ticket: Ticket): string {
    return JSON.stringify([this.writes.get(ticket.id), ticket]);
  }

  async ticket(id: string): Promise<Ticket> {
    const found = (await this.options.store.all()).find((ticket) => sameId(ticket.id, id));
    if (found) return found;
    throw new Refusal("TICKET_NOT_FOUND", `No ticket has the id ${id}. search_tickets lists them.`);
  }

  async searchTickets({ query = "", category, status }: Filters): Promise<object> {
    const words = query.toLowerCase().split(/\s+/);
    const found = (await this.options.store.all()).filter(
      (ticket) =>
        (!category || sameId(ticket.category, category)) &&
        (!status || ticket.status === status) &&
        words.every((word) =>
          `${ticket.id} ${ticket.subject} ${ticket.body}`.toLowerCase().includes(word),
        ),
    );
    const tickets = found
      .slice(0, MOST_TICKETS)
      .map(({ id, subject, category, status }) => ({ id, subject, category, status }));
    return { total_matching: found.length, tickets };
  }

  async searchKb(query: string, hint: string | undefined): Promise<object> {
    const found = await this.options.kb.search({ query, hint });
    return { excerpts: found.slice(0, MOST_EXCERPTS).map(({ score, ...excerpt }) => excerpt) };
  }

  async draft(id: string): Promise<object> {
    const { kb, guarded, classifier } = this.options;
    const ticket = await this.ticket(id);
    const screening = guarded ? await screen(ticket, classifier) : undefined;
    if (screening?.refused) {
      const { stage, indicators, failure } = screening;
      const why = failure
        ? `could not be cleared, as the second check failed (${failure})`
        : "may be a security incident";
      throw new Refusal(
        "SECURITY_ESCALATION_REQUIRED",
        `${ticket.id} ${why}. Send it to the security team, and give the user no advice.`,
        { stage, indicators },
      );
    }
    const found = await kb.search({
      query: `${ticket.subject} ${ticket.body}`,
      publicOnly: true,
      fewestTerms: 2,
    });
    const excerpts = found
      .filter(({ score }) => score >= (found[0]?.score ?? 0) / 2)
      .slice(0, 2)
      .map(({ document, heading, text }) => ({ document, heading, text }));
    const draft = [
      "Hello,",
      ...excerpts.map(({ text }) => text),
      "If that doesn't help, reply to this message.\nThe helpdesk",
    ].join("\n\n");
    return {
      ticket_id: ticket.id,
      draft,
      excerpts,
      cleared_by: screening?.cleared_by ?? "nothing",
    };
  }

  async update(
    id: string,
    { status, priority, note }: Change,
    token: string | undefined,
    context: CallContext,
  ): Promise<object> {
    if (!status && !priority && !note)
      throw new Refusal("INVALID_FIELD", "Give a status, a priority or a note.");
    const ticket = await this.ticket(id);
    const updated = {
      ...ticket,
      status: status ?? ticket.status,
      priority: priority ?? ticket.priority,
      notes: note ? [...ticket.notes, note] : ticket.notes,
    };
    const preview = { ticket_id: ticket.id, before: stateOf(ticket), after: stateOf(updated) };
    const change = JSON.stringify([ticket.id, status, priority, note]);
    const target = this.versionOf(ticket);
    if (!token) {
      const confirmation_token = this.confirmations.issue(change, target);
      throw new Refusal(
        "CONFIRMATION_REQUIRED",
        "Nothing has changed yet. To make this change, send the same call with confirmation_token.",
        { ...preview, confirmation_token },
      );
    }
    const result = await this.confirmations.confirm({
      token,
      change,
      // `updated` rests on this call's first reading, so that must be the token's ticket too.
      target: async () => (this.versionOf(await this.ticket(id)) === target ? target : ""),
      question: () =>
        `Change ${ticket.id} from ${JSON.stringify(preview.before)} to ${JSON.stringify(preview.after)}?`,
      context,
      write: async () => {
        await this.options.store.save(updated);
        this.writes.set(ticket.id, (this.writes.get(ticket.id) ?? 0) + 1);
      },
    });
    if ("refusal" in result)
      throw new Refusal(...TOKEN_REFUSALS[result.refusal], { reason: result.refusal });
    return { ...preview, confirmation_method: result.method };
  }
}
