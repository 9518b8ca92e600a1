/** A group's opening, a class, an escape, a count of repeats, or one character. */
const TOKEN =
  /\((?:\?(?:[:=!]|<[=!]|<\w+>))?|\[(?:\\.|[^\]\\])*\]|\\[pPu]\{[^}]*\}|\\u\w{4}|\\x\w{2}|\\.|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;

/** Undefined for a pattern in another language's syntax. Many have escapes that `u` forbids. */
export function compiledPattern(source: string): RegExp | undefined {
  for (const flags of ["u", ""]) {
    try {
      return new RegExp(source, flags);
    } catch {}
  }
  return undefined;
}

/** Without the escapes and the `.*` at either end that change nothing, and that generators vary in. */
export function plainPattern(source: string): string {
  const tokens = (source.match(TOKEN) ?? []).map((token) =>
    token.replace(/^\\([-/ _:@#'"%&;~])$/, "$1"),
  );
  if (tokens[0] === "." && tokens[1] === "*") tokens.splice(0, 2);
  if (tokens.at(-2) === "." && tokens.at(-1) === "*") tokens.splice(-2);
  return tokens.join("");
}
