import { sharesTools } from "../../probe/facts.js";
import {
  type BaselineCheck,
  type Difference,
  LEVELS,
  type Level,
  type PathProbe,
} from "../../probe/format.js";
import { groupBy } from "../../util/collections.js";
import { excerpt, plural, someOf } from "../../util/text.js";
import { capped } from "../capped.js";
import { heading, NONE, note, notes, type Part } from "../document.js";
import { describeEdit, describeHarm, describeLevel } from "../edit-text.js";

type Row = Difference & { path: string };

/** What may break comes just after what is known to. */
const rank = ({ level, undecided }: Difference): number =>
  LEVELS.indexOf(level) - (undecided ? 0.5 : 0);

/** The worst come first, as a long table is cut short. */
function differenceTable(rows: Row[]): Part[] {
  const alike = groupBy(rows, (row) => [
    row.level,
    row.path,
    row.section,
    row.pointer,
    row.kind,
    row.before,
    row.after,
    describeHarm(row),
  ]);
  const sorted = alike
    .map((each) => ({ ...each[0], item: someOf(each.map(({ item }) => excerpt(item, 40))) }))
    .sort((a, b) => rank(b) - rank(a));
  return capped(sorted, [
    ["Level", describeLevel],
    ["Path", (row) => row.path],
    ["In", (row) => `${row.section} ${row.item}`.trim()],
    ["Where", (row) => row.pointer || NONE],
    ["Change", describeEdit],
    rows.some(describeHarm) && ["Why", (row) => describeHarm(row) || NONE],
  ]);
}

export function otherDifferenceTables([baseline, ...others]: PathProbe[]): Part[] {
  const rows = others.flatMap((path) =>
    baseline && sharesTools(path, baseline)
      ? (path.differences ?? []).map((each) => ({ path: path.name, ...each }))
      : [],
  );
  return rows.length > 0
    ? [heading(3, `Other differences from ${baseline?.name}`), ...differenceTable(rows)]
    : [];
}

export function baselineCheckTables(check: BaselineCheck | undefined): Part[] {
  if (!check) return [];
  const { passed, failures, against, accepted, differences, ignored, tokens } = check;
  const undecided = differences.filter((each) => each.undecided).length;
  const at = (level: Level): string =>
    `${differences.filter((each) => each.level === level && !each.undecided).length} ${level}`;
  const doubt = undecided > 0 ? [`${undecided} may break`] : [];
  const counts = [at("breaking"), ...doubt, at("model-visible"), at("cosmetic")];
  const compared = Boolean(against) || differences.length + ignored > 0;
  const skipped = ignored > 0 ? ` Ignored: ${plural(ignored, "change")}.` : "";
  return [
    heading(3, against ? `Gate, against ${against}` : "Gate"),
    ...notes(compared && `Changes: ${counts.join(", ")}.${skipped}`),
    ...differenceTable(differences),
    ...tokens
      .filter(({ before, after }) => before !== after)
      .map(({ path, before, after }) => note(`${path} went from ${before} to ${after} tokens.`)),
    note(
      passed
        ? `Passed.${accepted ? " This probe is now the baseline." : ""}`
        : `Failed. ${failures.join(" ")}`,
    ),
  ];
}
