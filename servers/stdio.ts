import { Console } from "node:console";
import type { Host } from "./types.js";

export async function serveOnStdio(host: Host): Promise<void> {
  // One console.log in a handler would corrupt the stream.
  globalThis.console = new Console(process.stderr);
  // No reply can be sent any more, so no more requests are taken.
  process.stdout.on("error", () => process.stdin.destroy());
  // The SDK adds a listener for each reply that waits for a slow reader.
  process.stdout.setMaxListeners(0);
  // The SDK drops a bad line without a word, which baffles a person typing by hand.
  await host.stdio((error) => {
    // The newer SDK reports a failed write here too.
    if ("syscall" in error) return;
    const cause = error.name === "ZodError" ? "it is not a JSON-RPC 2.0 message" : error.message;
    console.error(`Ignored a line of input: ${JSON.stringify(cause)}. Send one message per line.`);
  });
}
