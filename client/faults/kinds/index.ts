import type { Fault } from "../../../rig/core/condition.js";
import type { Effect } from "../effect.js";
import { crash } from "./crash.js";
import { crashAfter } from "./crash-after.js";
import { cut } from "./cut.js";
import { delay } from "./delay.js";
import { drop } from "./drop.js";
import { duplicate } from "./duplicate.js";
import { empty } from "./empty.js";
import { errorResult } from "./error-result.js";
import { hang } from "./hang.js";
import { httpError } from "./http-error.js";
import { noise } from "./noise.js";
import { oversize } from "./oversize.js";
import { rateLimit } from "./rate-limit.js";
import { reset } from "./reset.js";
import { rpcError } from "./rpc-error.js";
import { sessionExpiry } from "./session-expiry.js";
import { split } from "./split.js";
import { toolsChange } from "./tools-change.js";

export const EFFECTS: { [K in Fault["kind"]]: Effect<Extract<Fault, { kind: K }>> } = {
  delay,
  hang,
  crash,
  "crash-after": crashAfter,
  drop,
  duplicate,
  cut,
  split,
  noise,
  "rpc-error": rpcError,
  "error-result": errorResult,
  "rate-limit": rateLimit,
  empty,
  oversize,
  "tools-change": toolsChange,
  reset,
  "http-error": httpError,
  "session-expiry": sessionExpiry,
};
