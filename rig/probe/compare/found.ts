import { toPointer } from "../../util/json.js";
import type { Edit } from "../diff.js";
import type { Difference, Level } from "../format.js";

/** A difference, with the other names that `--ignore` may know it by. */
export interface Found extends Difference {
  /** For its item, such as a call's tool and its position. */
  itemNames?: string[];
  /** For its pointer. */
  pointers?: string[];
}

export function found(section: string, item: string, { keys, ...edit }: Edit, level: Level): Found {
  return { section, item, pointer: toPointer(keys), ...edit, level };
}
