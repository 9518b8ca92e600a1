import { linesOf } from "../../records/read.js";
import { type RunRecord, recordSchema } from "../../records/record.js";
import { tryParse } from "../../util/json.js";

/** How wirerig starts a record. A line in any other form is parsed to find its id. */
const ID = /^\{"format":\d+,"id":"([^"\\]+)"/;

/**
 * Reads a few records again, and parses none of the rest. Of two with one id it gives the first.
 * Whatever is skipped was warned of on the first reading.
 */
export async function* recordsWithIds(files: string[], ids: string[]): AsyncGenerator<RunRecord> {
  const wanted = new Set(ids);
  for (const file of files) {
    for await (const lines of linesOf(file)) {
      for (const line of lines) {
        if (wanted.size === 0) return;
        const id = ID.exec(line)?.[1];
        if (id && !wanted.has(id)) continue;
        const { data } = recordSchema.safeParse(tryParse(line.trim()));
        if (data && wanted.delete(data.id)) yield data;
      }
    }
  }
}
