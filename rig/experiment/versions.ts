import type { Setup, Suite } from "../core/suite.js";
import type { RunRecord } from "../records/record.js";

/** A suite's versions, and which of them its arms are meant to differ in. */
export function suiteVersionsOf(
  suite: Suite,
  setup: Setup,
): Pick<RunRecord, "suiteVersions" | "versionsByArm"> {
  const suiteVersions = suite.versions?.(setup);
  if (!suiteVersions || !suite.arms) return { suiteVersions };
  const ofArms = suite.arms.map(({ name }) => suite.versions?.({ ...setup, arm: name }) ?? {});
  const versionsByArm = Object.keys(suiteVersions).filter((name) =>
    ofArms.some((each) => each[name] !== suiteVersions[name]),
  );
  return { suiteVersions, versionsByArm };
}
