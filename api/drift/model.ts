// The model that is asked: through wirerig's own client, or by passing on an agent's requests.
import type { Model, ModelReply } from "../../rig/core/model.js";
import type { Question } from "../../rig/drift/side.js";
import type { ModelSetup } from "../../rig/experiment/plan.js";
import { endpointOf, findAccess, noAccess } from "../../rig/models/access.js";
import type { Provider } from "../../rig/models/providers.js";
import type { Upstream } from "../../rig/tap/upstream.js";
import { compact, distinct } from "../../rig/util/collections.js";
import { InputError } from "../../rig/util/errors.js";
import { isLoopback } from "../../rig/util/loopback.js";
import { someOf } from "../../rig/util/text.js";
import { chooseModel, DEFAULT_MAX_TOKENS, DEFAULT_MODEL } from "../setup/models.js";
import { upstreamFor } from "../setup/upstream.js";
import type { Chosen } from "./choose.js";
import type { DriftSettings } from "./options.js";

export interface Asker {
  setup: ModelSetup;
  /** `model` is the setup's, with any guard around it. */
  ask(question: Question, model: Model): Promise<ModelReply>;
}

function refuseApiTools(relays: NonNullable<Question["relay"]>[]): void {
  const kinds = distinct(relays.flatMap(({ apiTools }) => apiTools));
  if (kinds.length > 0)
    throw new InputError(
      `An agent's requests offer tools that the API runs by itself (${someOf(kinds)}), so asking again could really make their calls. Turn those off in the agents, or compare the agents with wirerig experiment.`,
    );
}

/** A record is data, so its address is never used. Nor is its conversation sent to another one unasked. */
async function refuseOtherApi(
  { recordedAt, baselineAgent }: Chosen,
  settings: DriftSettings & { model: string; provider: Provider },
): Promise<void> {
  if (!recordedAt) return;
  const { provider } = settings;
  const address = await endpointOf(provider, await findAccess({ provider }, () => {}));
  if (address === recordedAt) return;
  throw new InputError(
    `These runs are of ${settings.model} at ${recordedAt}, and it would now be asked at ${address}. Give --base-url${baselineAgent ? "" : " and --provider"} as for the runs, or name the model to ask with --model.`,
  );
}

/** With no question to ask, or in a dry run, it needs no key. */
export async function askerFor(
  chosen: Chosen,
  questions: Question[],
  settings: DriftSettings,
): Promise<Asker> {
  const { signal, warn } = settings;
  const relays = compact(questions.map(({ relay }) => relay));
  refuseApiTools(relays);
  const { model: named, maxTokens } = chosen.model;
  const provider = relays[0]?.provider ?? settings.provider ?? "anthropic";
  const model = relays[0]?.model ?? named ?? DEFAULT_MODEL;
  const unused = settings.dryRun === true || questions.length === 0;
  if (!unused) await refuseOtherApi(chosen, { ...settings, model, provider });
  const setup = await chooseModel(
    {
      ...settings,
      ...chosen.model,
      model,
      provider,
      turnCap: 1,
      noDefaultEffort: relays.length > 0,
    },
    { name: "drift" },
    unused,
  );
  const relayed = unused ? [] : distinct(relays.map((relay) => relay.provider));
  // `chooseModel` has given any warning about the address.
  const upstream: Upstream =
    relayed.length > 0 ? await upstreamFor(provider, settings, () => {}) : () => undefined;
  for (const each of relayed) if (!upstream(each)) throw noAccess(each, false);
  const asked = distinct(relays.map((relay) => relay.model));
  if (named && asked.some((each) => each !== named))
    warn(
      `The agents ask for ${asked.join(" and ")}, and their requests are passed on unchanged. An agent can take its model from WIRERIG_MODEL.`,
    );
  if (settings.budget !== undefined && relays.some((relay) => !relay.maxTokens))
    warn(
      `An agent sets no limit on a reply, so a reply of over ${maxTokens ?? DEFAULT_MAX_TOKENS} tokens could pass --budget. Set a limit in the agent, or allow for more with --max-tokens.`,
    );
  return {
    setup,
    ask: ({ request, relay }, through) =>
      relay ? relay.send(through, upstream, signal) : through.respond(request, signal),
  };
}

/**
 * llama.cpp names a model after its GGUF file. On this machine it reads a prompt slowly unless it has just
 * read the same start, and nothing changes its weights between two requests.
 */
export const isLocalGguf = ({ name, endpoint }: ModelSetup): boolean =>
  /[-_.](I?Q\d\w*|B?F16|gguf)$/i.test(name) && endpoint !== null && isLoopback(new URL(endpoint));
