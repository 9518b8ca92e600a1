import { groupBy } from "../../util/collections.js";
import type { Finding } from "../format.js";
import type { Evidence } from "./rule.js";

const REPLACEMENT = "\uFFFD";

export function find({ replies }: Evidence): Finding[] {
  const damaged = replies.filter(({ text }) => text.includes(REPLACEMENT));
  return groupBy(damaged, ({ method, tool }) => [method, tool]).map(([{ method, tool, text }]) => {
    const at = text.indexOf(REPLACEMENT);
    const around = text.slice(Math.max(0, at - 30), at + 30);
    const message = `The reply to ${method} has U+FFFD, which stands for bytes that were not UTF-8: ${around}. Have the server read and write UTF-8.`;
    return { code: "invalid_utf8", severity: "warning", tool, message };
  });
}
