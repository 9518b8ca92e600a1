import { getDefaultEnvironment } from "@modelcontextprotocol/sdk/client/stdio.js";
import {
  deserializeMessage,
  STDIO_DEFAULT_MAX_BUFFER_SIZE,
} from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../rig/util/errors.js";
import { type Child, startChild } from "../../rig/util/processes/child.js";
import { Framer } from "../wire/framer.js";
import type { FaultSetup, Link, StdioEndpoint } from "../wire/link.js";
import type { Tap } from "../wire/tap.js";
import { StdioFaults } from "./faults.js";
import { type FoundReply, ReplyFinder } from "./reply-finder.js";

function parse(line: string): JSONRPCMessage | undefined {
  // Throwing is slow, and noise may come by the million lines.
  if (!/^\s*\{/.test(line) || !line.includes("2.0")) return undefined;
  try {
    return deserializeMessage(line);
  } catch {
    return undefined;
  }
}

export const startServer = (endpoint: StdioEndpoint): Child =>
  startChild(endpoint, { ...getDefaultEnvironment(), ...endpoint.env });

/**
 * A stdio transport that behaves as the SDK's does, with a tap and faults on the bytes:
 *
 *     server -> lines -> tap -> faults -> lines -> the SDK's parser -> client
 *
 * The second split is what makes damaged bytes fail as they would for a user.
 */
export class TappedTransport implements Transport, Link {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  refusal?: string;
  readonly transport = this;

  private readonly faults?: StdioFaults;
  private readonly finder?: ReplyFinder;

  /** With `lenient`, replies that the SDK would throw away get through, as incidents. */
  constructor(
    private readonly child: Child,
    private readonly tap: Tap,
    faultSetup: FaultSetup | undefined,
    lenient: boolean,
  ) {
    if (faultSetup) {
      const framer = new Framer((line) => this.deliver(line, parse(line)));
      const pipes = {
        toServer: (bytes: Buffer) => void child.stdin.write(bytes),
        toClient: (bytes: Buffer) => this.feed(framer, bytes),
        killServer: child.crash,
      };
      this.faults = new StdioFaults(faultSetup.schedule, pipes, faultSetup.listener);
    } else if (lenient) {
      this.finder = new ReplyFinder(
        (found) => this.deliverFound(found),
        (text) => this.tap.incident("stdout_noise", text),
      );
    }
  }

  async start(): Promise<void> {
    const framer = new Framer((line) => this.fromServer(line));
    this.child.stdout.on("data", (chunk: Buffer) => this.feed(framer, chunk));
    void this.child.ended.then(() => {
      this.finder?.flush();
      const rest = framer.rest().toString("utf8");
      if (rest) this.tap.incident("stdout_noise", rest);
      this.faults?.close();
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const line = JSON.stringify(message);
    this.tap.frame("client", line);
    if (this.faults) this.faults.fromClient(line);
    else this.child.stdin.write(`${line}\n`);
  }

  async close(): Promise<void> {
    this.faults?.close();
    await this.child.stop();
  }

  async diagnose(error: unknown, endedFirst: boolean): Promise<string> {
    const { summary, stderr } = await this.child.ended;
    if (this.refusal) return this.refusal;
    const noise = this.tap.incidents.find(({ code }) => code === "stdout_noise")?.details;
    const clues = [endedFirst ? `it ${summary}` : messageOf(error)];
    if (!endedFirst && stderr) clues.push(`Its stderr ended: ${stderr}`);
    if (noise)
      clues.push(`Its stdout had text that is not a line of JSON-RPC: ${noise.join(" | ")}`);
    return clues.join(". ");
  }

  private feed(framer: Framer, chunk: Buffer): void {
    if (this.refusal) return;
    try {
      framer.push(chunk);
    } catch (error) {
      this.refusal = messageOf(error);
      this.onerror?.(new Error(this.refusal));
      this.child.kill("SIGKILL");
    }
  }

  private fromServer(line: string): void {
    const message = parse(line);
    if (message && !("method" in message)) this.tap.frame("server", line);
    else this.tap.nonReply(line);
    // No character takes more than three bytes for each of its UTF-16 units.
    if (3 * line.length > STDIO_DEFAULT_MAX_BUFFER_SIZE) this.checkSize(line);
    if (message) this.finder?.sawMessage("method" in message ? undefined : message.id);
    else if (this.finder) this.finder.take(line);
    else this.tap.incident("stdout_noise", line);
    if (this.faults) this.faults.fromServer(line);
    else this.deliver(line, message);
  }

  private checkSize(line: string): void {
    const bytes = Buffer.byteLength(line);
    if (bytes >= STDIO_DEFAULT_MAX_BUFFER_SIZE) {
      this.tap.incident("large_frame", `${(bytes / 2 ** 20).toFixed(1)} MiB`);
    }
  }

  private deliverFound({ text, reply, flaw }: FoundReply): void {
    const message = parse(JSON.stringify(reply));
    if (!message) {
      this.tap.incident("stdout_noise", text);
      return;
    }
    this.tap.incident("broken_framing", flaw);
    this.tap.frame("server", text);
    this.onmessage?.(message);
  }

  private deliver(line: string, message: JSONRPCMessage | undefined): void {
    if (message) this.onmessage?.(message);
    else this.tap.error(`Not a JSON-RPC message: ${line}`);
  }
}
