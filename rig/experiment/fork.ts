import type { Model, ModelRequest } from "../core/model.js";
import { textOf } from "../core/path.js";
import type { RunRecord } from "../records/record.js";
import { sameJson } from "../util/json.js";

function readsAsBefore(
  source: RunRecord,
  { system, tools, messages }: ModelRequest,
  turn: number,
): boolean {
  const before = source.trace[turn - 1];
  if (!before) return system === source.system && sameJson(tools, source.tools);
  const last = messages.at(-1);
  const results = last?.role === "user" ? last.content : [];
  if (before.repair) return textOf(results) === before.repair;
  return sameJson(
    results.map((block) => block.type === "tool_result" && [block.content, block.is_error]),
    before.calls.map(({ content, isError }) => [content, isError]),
  );
}

/** For one run. Gives the source's replies until the model would read something else, then asks it. */
export function forkOf(source: RunRecord, live: Model): Model {
  let turn = 0;
  let parted = false;
  return {
    async respond(request, signal) {
      const recorded = source.trace[turn];
      parted ||= !readsAsBefore(source, request, turn);
      if (parted || !recorded) return live.respond(request, signal);
      turn += 1;
      const { content, stop, model, usage, uncounted } = recorded;
      return { content, stop, model, usage, uncounted, shared: true };
    },
  };
}
