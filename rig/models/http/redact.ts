// A server may quote the key or a header back, in an error or in a reply.
import { inJson } from "../../util/json.js";
import type { Access } from "../settings.js";

/** The key and each header's value, with what stands in for it. The longest comes first. */
export function secretsOf({ key, headers = {} }: Access): [value: string, label: string][] {
  const secrets = Object.entries(headers).flatMap(([name, value]) =>
    // A server that is sent "Bearer abc" is as likely to quote just the token.
    [value, value.replace(/^(bearer|basic|token) +/i, "")].map((part): [string, string] => [
      part,
      `[${name}]`,
    ]),
  );
  if (key) secrets.push([key, "[key]"]);
  return secrets.sort(([a], [b]) => b.length - a.length);
}

export function redactMessage(message: string, access: Access): string {
  // A placeholder such as "x" is no secret, and striking it out would garble the message.
  return secretsOf(access)
    .filter(([value]) => value.length >= 6)
    .reduce(
      (text, [value, label]) =>
        text.replaceAll(value, () => label).replaceAll(inJson(value), () => label),
      message,
    );
}

/** Shorter ones are placeholders such as "password", which a model may well write for itself. */
const SHORTEST_IN_A_REPLY = 16;

/**
 * A header's value is left if the request's body has it too. The model may then have read it there,
 * and striking it out would change an answer, a call or the name that the reply is priced by.
 */
export function redactReply(reply: unknown, body: object, access: Access): unknown {
  const json = JSON.stringify(reply ?? null);
  const quoted = secretsOf(access).filter(
    ([value]) =>
      value.length >= SHORTEST_IN_A_REPLY &&
      json.includes(inJson(value)) &&
      (value === access.key || !JSON.stringify(body).includes(inJson(value))),
  );
  if (quoted.length === 0) return reply;
  return JSON.parse(
    quoted.reduce((text, [value, label]) => text.replaceAll(inJson(value), () => label), json),
  );
}
