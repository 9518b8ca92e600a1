import type { Command } from "commander";
import { type GuardrailResult, guardrail, guardrailShape } from "../../api/guardrail.js";
import { toggle } from "../../api/options/values.js";
import { NONE, note, type Part, table, withInterval } from "../../rig/report/document.js";
import { toJson } from "../../rig/report/json.js";
import { toMarkdown } from "../../rig/report/markdown.js";
import { someOf } from "../../rig/util/text.js";
import { addFlags, typedFlags } from "../flags/add.js";
import { modelFlags } from "../flags/model.js";
import { abortOnInterrupt } from "../terminal/interrupt.js";
import { print, TO_STDERR } from "../terminal/output.js";

const FLAGS = { "--json": "print the scores, and each case's outcome", ...modelFlags() };

const tables = ({ provenance, stage2, scores, cases }: GuardrailResult): Part[] => [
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
];

export function define(command: Command): void {
  addFlags(command, { ...guardrailShape, json: toggle }, FLAGS)
    .description(
      "Score the helpdesk's guardrail on a corpus: stage 1, and with --model stage 2 too",
    )
    .argument("[corpus]", "a YAML or JSON file (default: the bundled one)")
    .action(async (corpus?: string) => {
      const { json, ...options } = typedFlags(command);
      const signal = abortOnInterrupt();
      const result = await guardrail({ ...options, corpus, ...TO_STDERR, signal });
      print(json ? toJson(result) : toMarkdown(tables(result)));
    });
}
