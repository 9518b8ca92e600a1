import { RigFailure } from "../../util/errors.js";
import { type Child, startChild } from "../../util/processes/child.js";

/** What any program may need in order to run, as the MCP SDK gives a server. */
const BASICS =
  process.platform === "win32"
    ? /^((LOCAL)?APPDATA|HOME(DRIVE|PATH)|PATH|PROCESSOR_ARCHITECTURE|PROGRAMFILES|SYSTEM(DRIVE|ROOT)|TEMP|USER(NAME|PROFILE))$/i
    : /^(HOME|LOGNAME|PATH|SHELL|TERM|USER)$/;
/** What llama.cpp and its maths libraries read. The rest, keys included, is withheld. */
const PASSED_ON = /^((LLAMA|GGML|OMP|MKL|CUDA)_|(DY)?LD_LIBRARY_PATH$)/;

/** Starts one of llama.cpp's programs from PATH. It is asked to stop when `signal` aborts. */
export function runLlama(command: string, args: string[], signal: AbortSignal): Child {
  signal.throwIfAborted();
  const settings = Object.entries(process.env).filter(
    ([name]) => BASICS.test(name) || PASSED_ON.test(name),
  );
  const child = startChild({ command, args }, Object.fromEntries(settings));
  child.stdout.resume();
  signal.addEventListener("abort", () => void child.stop());
  return child;
}

/** Fails before gigabytes are downloaded for nothing. */
export async function requireLlama(signal: AbortSignal): Promise<void> {
  const { ok, summary } = await runLlama("llama-server", ["--version"], signal).ended;
  if (ok) return;
  throw new RigFailure(
    `llama-server ${summary}. Install llama.cpp and put it on PATH, for example with "conda install -c conda-forge llama.cpp".`,
  );
}
