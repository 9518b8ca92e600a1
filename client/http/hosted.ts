import { once } from "node:events";
import { createInterface } from "node:readline";
import { RigFailure } from "../../rig/util/errors.js";
import type { Child } from "../../rig/util/processes/child.js";
import type { Link } from "../wire/link.js";

/** Node's `fetch` keeps some 25 KiB for ever for each origin that it has met, so ports are used again. */
const freedPorts: string[] = [];

/** A link to a built-in HTTP server, which prints its URL and ends with the link. */
export async function hostedLink(
  start: (moreArgs: string[]) => Child,
  linkTo: (url: string, child: Child) => Link,
): Promise<Link> {
  const port = freedPorts.shift();
  const child = start(port ? ["--prefer-port", port] : []);
  const first = await Promise.race([once(createInterface(child.stdout), "line"), child.ended]);
  if (!Array.isArray(first))
    throw new RigFailure(`The server failed to start: it ${first.summary}`);
  const link = linkTo(first[0], child);
  const { close } = link;
  let unfreed = [new URL(first[0]).port];
  link.close = async () => {
    await close();
    await child.stop();
    freedPorts.push(...unfreed);
    unfreed = [];
  };
  return link;
}
