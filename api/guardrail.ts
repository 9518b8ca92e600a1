import { z } from "zod";
import type { Model } from "../rig/core/model.js";
import { InputError, ModelError } from "../rig/util/errors.js";
import { CLASSIFIER_MAX_TOKENS } from "../suites/helpdesk/guardrail/classifier.js";
import { BUNDLED_CORPUS, type Case, readCorpus } from "../suites/helpdesk/guardrail/corpus.js";
import { screen } from "../suites/helpdesk/guardrail/index.js";
import { type Screened, scoreStages } from "../suites/helpdesk/guardrail/score.js";
import { type Caller, type Options, withOptions } from "./options/parse.js";
import { chooseModel, modelShape } from "./setup/models.js";

export const guardrailShape = { ...modelShape, corpus: z.string().default(BUNDLED_CORPUS) };

export interface GuardrailResult {
  provenance: Awaited<ReturnType<typeof readCorpus>>["provenance"];
  /** The classifier's model. Null if none was named. */
  stage2: string | null;
  scores: ReturnType<typeof scoreStages>;
  cases: (Pick<Screened, "id" | "incident"> & Screened["screening"])[];
}

/** An API that is down would otherwise pass for a stage 2 with perfect recall. */
async function screenAll(cases: Case[], caller: Caller, model?: Model): Promise<Screened[]> {
  const { signal, progress } = caller;
  let down: unknown;
  const watched: Model | undefined = model && {
    respond: (request) =>
      model.respond(request, signal).catch((error) => {
        if (!(error instanceof ModelError && error.kind === "context")) down = error;
        throw error;
      }),
  };
  const screened: Screened[] = [];
  for (const each of cases) {
    screened.push({ ...each, screening: await screen(each, watched, signal) });
    if (down) throw down;
    if (model) progress(`[${screened.length}/${cases.length}] ${each.id}`);
  }
  return screened;
}

/** Scores the helpdesk's guardrail on a corpus. Stage 2 runs only if `model` is given. */
export function guardrail(options: Options<typeof guardrailShape>): Promise<GuardrailResult> {
  return withOptions(guardrailShape, options, async (settings) => {
    const { provenance, cases } = await readCorpus(settings.corpus);
    if (!options.model && settings.baseUrl)
      throw new InputError("--base-url is for stage 2. Name its model with --model.");
    const model = options.model
      ? await chooseModel({ maxTokens: CLASSIFIER_MAX_TOKENS, ...settings }, { name: "Stage 2" })
      : undefined;
    const screened = await screenAll(cases, settings, model?.client);
    return {
      provenance,
      stage2: model?.name ?? null,
      scores: scoreStages(screened, model !== undefined),
      cases: screened.map(({ id, incident, screening }) => ({ id, incident, ...screening })),
    };
  });
}
