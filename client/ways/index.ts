import type { Way } from "../../rig/core/path.js";
import { pickName } from "../../rig/util/errors.js";

/** What --via offers, by name. Each file exports `way`. */
const WAYS = {
  native: async () => ({ way: (path) => path }),
  lean: () => import("./lean.js"),
} satisfies Record<string, () => Promise<{ way: Way }>>;

export const NATIVE = "native";

export const WAY_NAMES = Object.keys(WAYS) as (keyof typeof WAYS)[];

export const loadWay = async (name = NATIVE): Promise<Way> =>
  (await WAYS[pickName("way", name, WAY_NAMES)]()).way;
