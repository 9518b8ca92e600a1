// The effect of each kind of fault, under the kind's name.
export { crash } from "./crash.js";
export { crashAfter as "crash-after" } from "./crash-after.js";
export { cut } from "./cut.js";
export { delay } from "./delay.js";
export { drop } from "./drop.js";
export { duplicate } from "./duplicate.js";
export { empty } from "./empty.js";
export { errorResult as "error-result" } from "./error-result.js";
export { hang } from "./hang.js";
export { httpError as "http-error" } from "./http-error.js";
export { noise } from "./noise.js";
export { oversize } from "./oversize.js";
export { rateLimit as "rate-limit" } from "./rate-limit.js";
export { reset } from "./reset.js";
export { rpcError as "rpc-error" } from "./rpc-error.js";
export { sessionExpiry as "session-expiry" } from "./session-expiry.js";
export { split } from "./split.js";
export { toolsChange as "tools-change" } from "./tools-change.js";
