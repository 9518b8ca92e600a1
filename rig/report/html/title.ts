import type { Report } from "../../analysis/analyse.js";
import { baselineLabelOf, labelOf } from "../../analysis/labels.js";
import type { DriftReport } from "../../drift/results.js";
import type { PathProbe } from "../../probe/format.js";
import { compact, distinct } from "../../util/collections.js";
import { inWords, printable, someOf } from "../../util/text.js";
import { baselineOf } from "../sections/drift.js";

const named = (names: string[]): string => {
  const all = distinct(names);
  return all.length > 4 ? someOf(all, 3) : inWords(all.map((name) => someOf([name])));
};

const pathName = ({ name, catalog }: PathProbe): string =>
  catalog?.servers ? `${named(catalog.servers.map((each) => each.name))} together` : name;

/** Such as "mcp and mcp-raw against direct, on fleet". */
export function titleOf({ sections, probes }: Report, drift: DriftReport[]): string {
  const pairs = [
    ...sections.flatMap(({ comparisons }) =>
      comparisons.map((each) => ({ ours: labelOf(each), theirs: baselineLabelOf(each) })),
    ),
    ...drift.flatMap(({ comparisons }) =>
      comparisons
        // Beside other comparisons, the baseline against itself is only a control.
        .filter(({ condition, baseline }) => condition !== baseline || comparisons.length === 1)
        .map((each) => ({ ours: each.condition, theirs: baselineOf(each) })),
    ),
    ...probes.flatMap(({ paths, gate }) =>
      paths
        .slice(gate?.against ? 0 : 1)
        .map(({ name }) => ({ ours: name, theirs: gate?.against ?? paths[0]?.name ?? "" })),
    ),
  ];
  const alone = [
    ...sections.flatMap(({ groups }) => groups.map(labelOf)),
    ...probes.flatMap(({ paths }) => paths.map(pathName)),
  ];
  const suites = compact([
    ...sections.map(({ groups }) => groups[0]?.suite),
    ...probes.map(({ suite }) => suite),
  ]);
  const baselines = distinct(pairs.map(({ theirs }) => theirs));
  const compared =
    baselines.length > 2
      ? `${pairs.length} comparisons`
      : `${named(pairs.map(({ ours }) => ours))} against ${named(baselines)}`;
  const what = pairs.length > 0 ? compared : named(alone);
  return printable(compact([what, suites.length > 0 && `on ${named(suites)}`]).join(", "));
}
