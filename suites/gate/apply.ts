import type { CallContext } from "../../rig/index.js";
import type { Confirmations, TokenRefusal } from "../shared/confirmation.js";
import { Declined, type Result, required, runProgram } from "./adapter.js";
import { isDraft, within } from "./program/paths.js";
import type { Step } from "./program/plan.js";

const AGAIN = "Call apply with only the path, for a new plan.";
const REFUSALS: Record<TokenRefusal, [code: string, message: string]> = {
  unknown: ["token_unknown", `No such token was issued. ${AGAIN}`],
  reused: ["token_reused", `That token has been used. ${AGAIN}`],
  expired: ["token_expired", `That token has expired. ${AGAIN}`],
  other_change: ["token_mismatch", `That token is for another contract or plan. ${AGAIN}`],
  target_changed: [
    "plan_changed",
    `The contract or its files have changed since the plan. ${AGAIN}`,
  ],
  declined: ["declined", "The person declined. Nothing was changed."],
  cancelled: ["declined", "The person dismissed the question. Nothing was changed."],
  prompt_failed: [
    "confirmation_unavailable",
    "The person could not be asked. Nothing was changed.",
  ],
};

/** The token is the server's gate. Consent to lose data is the program's, and only a contract can give it. */
export async function apply(
  root: string,
  input: Record<string, unknown>,
  confirmations: Confirmations,
  context: CallContext,
): Promise<Result> {
  const path = within(root, required(input, "path"));
  if (isDraft(path))
    throw new Declined(
      "draft_not_appliable",
      "A draft is never applied. A person must review it, and copy it out of the drafts folder.",
    );
  const changeOf = (planHash: unknown): string => JSON.stringify([path, planHash]);
  if (!input.confirmation_token && !input.plan_hash) {
    const { planHash, ...plan } = await runProgram(root, "plan", path);
    if (plan.status !== "planned") return plan;
    const confirmation_token = confirmations.issue(changeOf(planHash), String(planHash));
    const next =
      "Nothing has changed yet. To go on, call apply again with this plan_hash and confirmation_token.";
    return {
      ...plan,
      status: "confirmation_required",
      plan_hash: planHash,
      confirmation_token,
      next,
    };
  }
  const [token, planHash] = [required(input, "confirmation_token"), required(input, "plan_hash")];
  let steps = "";
  const result = await confirmations.confirm({
    token,
    change: changeOf(planHash),
    async target() {
      const plan = await runProgram(root, "plan", path);
      steps = ((plan.steps ?? []) as Step[])
        .filter(({ blocked }) => !blocked)
        .map((step) => `${step.action} ${JSON.stringify(step.path)}`)
        .join(", ");
      return String(plan.planHash);
    },
    question: () => `Apply ${JSON.stringify(path)}? It will ${steps}.`,
    context,
    write: () => runProgram(root, "apply", path, [`--plan-hash=${planHash}`]),
  });
  if ("refusal" in result) throw new Declined(...REFUSALS[result.refusal]);
  return { ...result.value, confirmation_method: result.method };
}
