import type { Way } from "../../rig/core/path.js";
import { pickName } from "../../rig/util/errors.js";
import { applyWay } from "./catalog.js";

/** What --via offers besides `native`, which changes nothing. Each file exports `way`. */
const WAYS = {
  lean: () => import("./lean.js"),
} satisfies Record<string, () => Promise<{ way: Way }>>;

export const NATIVE = "native";

export const WAY_NAMES = [NATIVE, ...(Object.keys(WAYS) as (keyof typeof WAYS)[])] as const;

export async function loadWay(asked = NATIVE): Promise<Way> {
  const name = pickName("way", asked, WAY_NAMES);
  if (name === NATIVE) return (path) => path;
  const { way } = await WAYS[name]();
  return (path) => applyWay(way, path);
}
