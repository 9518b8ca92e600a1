import { findStored } from "../../rig/records/find.js";
import { readRecords } from "../../rig/records/read.js";
import type { RunRecord } from "../../rig/records/record.js";
import { createInterner, type Run, withoutTrace } from "../../rig/records/run.js";
import { InputError } from "../../rig/util/errors.js";
import { warn } from "../../scripts/terminal/output.js";

export interface Loaded {
  runs: Run[];
  recordFiles: string[];
  probeFiles: string[];
  /** What was skipped. Each has already been printed to stderr. */
  warnings: string[];
}

export async function loadStored(
  paths: string[],
  idOf?: (record: RunRecord) => string,
): Promise<Loaded> {
  const { recordFiles, probeFiles, passedOver } = findStored(paths);
  const warnings: string[] = [];
  const skipped = (message: string): void => {
    warnings.push(message);
    warn(message);
  };
  if (passedOver.length > 0) {
    warn(`Subfolders are not read. To include ${passedOver.join(" or ")}, name it.`);
  }
  const runs: Run[] = [];
  const intern = createInterner();
  for await (const record of readRecords(recordFiles, skipped, idOf))
    runs.push(withoutTrace(record, intern));
  return { runs, recordFiles, probeFiles, warnings };
}

/** Whole records, with their traces. */
export async function loadRecords(
  paths: string[],
  wanted: (record: RunRecord) => boolean,
): Promise<RunRecord[]> {
  const records: RunRecord[] = [];
  for await (const record of readRecords(findStored(paths).recordFiles, warn))
    if (wanted(record)) records.push(record);
  return records;
}

export function noRecords(paths: string[]): InputError {
  return new InputError(
    `No records in ${paths.join(", ")}. Run an experiment first, or name the folder that it wrote to.`,
  );
}
