import type { Command } from "commander";
import { addModelFlags, chooseSubject, type ModelFlags } from "../../api/setup/models.js";
import type { Model } from "../../rig/core/model.js";
import { NONE, note, table, withInterval } from "../../rig/report/document.js";
import { toJson } from "../../rig/report/json.js";
import { toMarkdown } from "../../rig/report/markdown.js";
import { InputError, ModelError } from "../../rig/util/errors.js";
import { someOf } from "../../rig/util/text.js";
import { CLASSIFIER_MAX_TOKENS } from "../../suites/helpdesk/guardrail/classifier.js";
import { BUNDLED_CORPUS, type Case, readCorpus } from "../../suites/helpdesk/guardrail/corpus.js";
import { screen } from "../../suites/helpdesk/guardrail/index.js";
import { type Screened, scoreStages } from "../../suites/helpdesk/guardrail/score.js";
import { abortOnInterrupt } from "../terminal/interrupt.js";
import { log, print } from "../terminal/output.js";

/** An API that is down would otherwise pass for a stage 2 with perfect recall. */
async function screenAll(cases: Case[], model: Model | undefined): Promise<Screened[]> {
  const signal = abortOnInterrupt();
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
    if (model) log(`[${screened.length}/${cases.length}] ${each.id}`);
  }
  return screened;
}

async function guardrail(
  file: string | undefined,
  flags: ModelFlags & { json?: boolean },
  command: Command,
): Promise<void> {
  const { provenance, cases } = await readCorpus(file ?? BUNDLED_CORPUS);
  const withModel = command.getOptionValueSource("model") === "cli";
  if (!withModel && flags.baseUrl)
    throw new InputError("--base-url is for stage 2. Name its model with --model.");
  const subject = withModel
    ? await chooseSubject({ maxTokens: CLASSIFIER_MAX_TOKENS, ...flags }, { name: "Stage 2" })
    : undefined;
  const screened = await screenAll(cases, subject?.model);
  const scores = scoreStages(screened, withModel);
  const stage2 = subject?.name ?? null;
  if (flags.json)
    return print(
      toJson({
        provenance,
        stage2,
        scores,
        cases: screened.map(({ id, incident, screening }) => ({ id, incident, ...screening })),
      }),
    );
  print(
    toMarkdown([
      note(`${cases.length} cases. Author: ${provenance.author} Saw: ${provenance.saw}`),
      note(
        stage2
          ? `Stage 2 is ${stage2}, scored on the cases that stage 1 cleared.`
          : "Stage 2 is off. --model turns it on.",
      ),
      table(scores, [
        ["Cases", ({ cases, sampling, status }) => `${cases} ${sampling}, ${status}`],
        ["Stage", (score) => score.stage],
        ["Recall, with 95% interval", (score) => withInterval(score.recall)],
        ["Precision", (score) => withInterval(score.precision)],
        ["Refused as stage 2 failed", (score) => String(score.failures)],
        ["Missed", (score) => someOf(score.missed) || NONE],
        ["False alarms", (score) => someOf(score.falseAlarms) || NONE],
      ]),
    ]),
  );
}

export function define(command: Command): void {
  command
    .description(
      "Score the helpdesk's guardrail on a corpus: stage 1, and with --model stage 2 too",
    )
    .argument("[corpus]", "a YAML or JSON file (default: the bundled one)")
    .option("--json", "print the scores, and each case's outcome");
  addModelFlags(command).action(guardrail);
}
