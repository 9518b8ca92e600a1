import { createParser, type EventSourceMessage } from "eventsource-parser";
import { LIMITS } from "../../rig/core/limits.js";

export const eventOf = ({ id, data }: EventSourceMessage): string =>
  `${id === undefined ? "" : `id: ${id}\n`}event: message\ndata: ${data.replaceAll("\n", "\ndata: ")}\n\n`;

export const isEventStream = ({ headers }: Response): boolean =>
  /event-stream/i.test(headers.get("content-type") ?? "");

export const carriesMessages = ({ status, headers }: Response): boolean =>
  status === 200 && /json|event-stream/i.test(headers.get("content-type") ?? "");

/** The messages in a response, whether it is an event stream or one body. */
export async function* messagesIn(response: Response): AsyncGenerator<EventSourceMessage> {
  if (!isEventStream(response)) {
    yield { data: await response.text() };
    return;
  }
  const ready: EventSourceMessage[] = [];
  const parser = createParser({
    onEvent: (event) => ready.push(event),
    maxBufferSize: LIMITS.frameBytes,
  });
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    parser.feed(text);
    yield* ready.splice(0);
  }
}

/** A response that is written to as it is read. */
export class EventStream {
  readonly response: Response;
  private controller?: ReadableStreamDefaultController;

  constructor() {
    const body = new ReadableStream({
      start: (controller) => {
        this.controller = controller;
      },
      cancel: () => {
        this.controller = undefined;
      },
    });
    this.response = new Response(body, { headers: { "content-type": "text/event-stream" } });
  }

  write(bytes: Buffer): void {
    this.controller?.enqueue(bytes);
  }

  end(): void {
    this.controller?.close();
    this.controller = undefined;
  }
}
