import { z } from "zod";
import type { CallContext, Setup, Tool } from "../../rig/index.js";
import { Confirmations } from "../shared/confirmation.js";
import { settingOf } from "../shared/setting.js";
import {
  asResult,
  Declined,
  type Result,
  required,
  rootOf,
  runProgram,
  WORKSPACE,
} from "./adapter.js";
import { apply } from "./apply.js";
import { draft } from "./draft.js";
import { asProse } from "./prose.js";

export const ALLOW_APPLY = "WIRERIG_GATE_ALLOW_APPLY";

type Work = (root: string, input: Record<string, unknown>, context: CallContext) => Promise<Result>;

const path = z.string().describe("A contract file in the workspace.");

const outputSchema = z.looseObject({
  status: z.string(),
  exitCode: z.number().nullable(),
  code: z.string().optional(),
});

const READ_ONLY_TOOLS = {
  verify:
    "Say whether the workspace meets a contract: proven or not-proven. Both are verdicts, not failures.",
  plan: "List the steps that would bring the workspace in line with a contract. It changes nothing.",
  forecast: "Say what applying a contract would come to: applied, converged, partial or refused.",
  observe: "Give the hash of each file that a contract names, or null if it is missing.",
  hash: "Give a contract's hash.",
};

export function gateTools(setup: Setup): Tool[] {
  const [confirmations, prose] = [new Confirmations(), setup.arm === "prose"];
  const allowed = settingOf(setup, ALLOW_APPLY) === "1";

  const tool = (about: Omit<Tool, "handler">, work: Work): Tool => ({
    ...about,
    outputSchema: prose ? undefined : outputSchema,
    async handler(input, context) {
      const result = await asResult(() =>
        work(rootOf(settingOf(setup, WORKSPACE)), input, context),
      );
      return prose ? asProse(result) : result;
    },
  });

  return [
    ...Object.entries(READ_ONLY_TOOLS).map(([name, description]) =>
      tool(
        { name, description, zodSchema: z.object({ path }), annotations: { readOnlyHint: true } },
        (root, input) => runProgram(root, name, required(input, "path")),
      ),
    ),
    tool(
      {
        name: "draft",
        description:
          "Save a contract's YAML as a draft, for a person to review. A draft can't be applied.",
        zodSchema: z.object({ yaml: z.string() }),
        annotations: { readOnlyHint: false, idempotentHint: true },
      },
      (root, input) => draft(root, required(input, "yaml")),
    ),
    tool(
      {
        name: "apply",
        description:
          "Bring the workspace in line with a contract. The first call only plans: repeat it with the plan_hash and confirmation_token that it gives. partial: some steps were not done. refused: trying again won't help.",
        zodSchema: z.object({
          path,
          plan_hash: z.string().optional(),
          confirmation_token: z.string().optional(),
        }),
        annotations: { readOnlyHint: false, idempotentHint: false },
        unlisted: !allowed,
      },
      async (root, input, context) => {
        if (!allowed)
          throw new Declined(
            "apply_not_enabled",
            `apply is off. Whoever runs the server can set ${ALLOW_APPLY}=1.`,
          );
        return apply(root, input, confirmations, context);
      },
    ),
  ];
}
