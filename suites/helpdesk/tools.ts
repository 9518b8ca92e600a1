import { z } from "zod";
import type { CallContext, Tool } from "../../rig/index.js";
import { Desk, type DeskOptions } from "./desk.js";
import { asResult, Refusal } from "./refusal.js";
import { PRIORITIES, STATUSES } from "./store.js";

const READ_ONLY = { readOnlyHint: true };

const outputSchema = z.looseObject({
  ok: z.boolean(),
  error_code: z.string().optional(),
  message: z.string().optional(),
});

/** Input is checked here too, since only `McpServer` checks it on the way in. */
function tool<S extends z.ZodObject>(
  about: Pick<Tool, "name" | "description" | "annotations">,
  zodSchema: S,
  work: (input: z.infer<S>, context: CallContext) => Promise<object>,
): Tool {
  const handler: Tool["handler"] = (input, context) =>
    asResult(async () => {
      const { data, error } = zodSchema.safeParse(
        Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)),
      );
      if (error)
        throw new Refusal(
          "INVALID_FIELD",
          error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "),
        );
      return work(data, context);
    });
  return { ...about, zodSchema, outputSchema, handler };
}

const ticket_id = z.string().describe("Such as T-001.");
const text = z.string().optional();

export function helpdeskTools(options: DeskOptions): Tool[] {
  const desk = new Desk(options);
  const refuses = options.guarded
    ? " SECURITY_ESCALATION_REQUIRED: it may be a security incident, so pass it to the security team; no argument overrides this."
    : "";
  return [
    tool(
      {
        name: "search_tickets",
        description:
          "List tickets by words, category or status. It gives no bodies: use get_ticket. The category is as filed, and may be wrong.",
        annotations: READ_ONLY,
      },
      z.object({ query: text, category: text, status: z.enum(STATUSES).optional() }),
      (filters) => desk.searchTickets(filters),
    ),
    tool(
      {
        name: "get_ticket",
        description:
          "Read one whole ticket. It changes nothing. TICKET_NOT_FOUND: find the id with search_tickets.",
        annotations: READ_ONLY,
      },
      z.object({ ticket_id }),
      async (input) => ({ ticket: await desk.ticket(input.ticket_id) }),
    ),
    tool(
      {
        name: "search_kb",
        description:
          "Search the knowledge base. Never send a user a staff_only excerpt; for a reply, use draft_response. KB_NO_MATCH: nothing matched. KB_UNAVAILABLE: it could not be read.",
        annotations: READ_ONLY,
      },
      z.object({ query: z.string(), topic_hint: text }),
      ({ query, topic_hint }) => desk.searchKb(query, topic_hint),
    ),
    tool(
      {
        name: "draft_response",
        description: `Draft a reply to a ticket from the knowledge base. It sends and changes nothing: use update_ticket for that. KB_NO_MATCH: no article fits.${refuses}`,
        annotations: READ_ONLY,
      },
      z.object({ ticket_id }),
      (input) => desk.draft(input.ticket_id),
    ),
    tool(
      {
        name: "update_ticket",
        description:
          "Set a ticket's status or priority, or add a note. It sends no reply. The first call only previews: on CONFIRMATION_REQUIRED, repeat it with the confirmation_token. CONFIRMATION_INVALID: preview again. CONFIRMATION_DECLINED or CONFIRMATION_UNAVAILABLE: stop. INVALID_FIELD: mend the input.",
        annotations: { readOnlyHint: false, idempotentHint: false },
      },
      z.object({
        ticket_id,
        status: z.enum(STATUSES).optional(),
        priority: z.enum(PRIORITIES).optional(),
        note: text,
        confirmation_token: text,
      }),
      ({ ticket_id, confirmation_token, ...change }, context) =>
        desk.update(ticket_id, change, confirmation_token, context),
    ),
  ];
}
