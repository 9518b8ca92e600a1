import { InputError } from "../util/errors.js";

/**
 * Reads lines of `Name: value`. Of two with one name, the last wins. No error quotes a line, as
 * fetch's would. `origin` is the flag or variable that they came from.
 */
export function parseHeaders(lines: string[], origin: string): Record<string, string> {
  const entries = lines.map((line) => {
    const [, name, value] = /^([\w!#$%&'*+.^`|~-]+)\s*[:=]\s*(.*)$/s.exec(line.trim()) ?? [];
    if (!name || !value)
      throw new InputError(`${origin} needs a name and a value, as in "X-Team: research".`);
    if (/[^\t\x20-\x7e]/.test(value)) {
      throw new InputError(
        `${origin} holds a line break, a curly quote or another character that HTTP can't carry. Paste it again.`,
      );
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries);
}
