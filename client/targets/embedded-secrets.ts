// Secrets inside a server's arguments, its URL, or the value of a variable.
import { unescape as unescapeUrl } from "node:querystring";
import { split } from "shlex";
import {
  classify,
  isNamed,
  looksRandom,
  type NamedValue,
  suggestsSecret,
} from "../../rig/secrets/classify.js";
import { tryParse } from "../../rig/util/json.js";

const URLS = /[a-z][a-z\d+.-]{0,30}:\/\/[^\s"'<>]+/gi;
/** As in `user:password@tcp(host)/db` and `user/password@host`, which have no scheme. */
const LOGIN = /^(?:jdbc:\w+:\w+:)?[\w.-]+(?::(?!\/\/)|(?<=^jdbc:.*)\/)(\S+)@(?!sha256:)[^@\s]+$/;
const VARIABLE = /^(?:--?[\w-]+=|-e)?([A-Z_][A-Z\d_]*)=(.*)$/s;
const ASSIGNMENT = /^(?:--?[\w-]+=)?([A-Za-z_][\w.-]*)=(.*)$/s;
/** One of several in a text, as in a connection string or a cookie. */
const SETTING = /(?<![\w.-])([A-Za-z_][\w.-]*) ?= ?("[^"]*"|'[^']*'|\{[^}]*\}|[^;&\s]+)/g;
const FLAG = /^--?([A-Za-z][\w.-]*)(?:=(.*))?$/s;
const HEADER = /^([\w-]+):\s*(?!\/\/)(\S.*)$/s;
const BEARER = /\b(?:bearer|basic) +([\w.~+/=-]{8,})/gi;
/** What is left of a token once its issuer's prefix is off may be too short to look random. */
const ISSUED =
  /^(sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf|npm|ntn|lin_api|tvly)[-_](?=.*\d)[\w-]{8,}$/;

/** As mysql takes it. */
const JOINED_PASSWORD = /^-p(?=.*[a-zA-Z])(?![a-z-]+(?:=|$))(\S{6,})$/;
/** After a flag that takes no value, such as --auth. */
const SCRIPT = /^[\w./-]+\.([cm]?[jt]s|py)$/;

const DEEPEST = 4;

/** A server may quote one line of a key, one value of a cookie, or the password of `user/password`. */
export function partsOf({ name, value, sought }: NamedValue): NamedValue[] {
  if (!sought || !suggestsSecret(name)) return [];
  const parts = value.includes("\n")
    ? value.split(/\r?\n/).filter((line) => /^[\w+/=]{16,}$/.test(line))
    : /cookie/i.test(name)
      ? value
          .split(/;\s*/)
          .map((pair) => pair.replace(/^[^=]*=/, ""))
          .filter((each) => classify(["", each]).sought)
      : (/^[a-z][\w.@-]{0,30}[/:]([^/].{5,})$/.exec(value)?.slice(1) ?? []);
  return parts.map((part) => ({ name: `${name} part`, value: part, secret: true, sought: true }));
}

/** Undefined for a text that no shell could read. */
function shellWords(text: string): string[] | undefined {
  try {
    return split(text);
  } catch {
    return undefined;
  }
}

class Search {
  readonly found: NamedValue[] = [];

  constructor(private readonly named: string[]) {}

  /** A variable, a header or a query's value, which is a secret unless it is evidently ordinary. */
  private variable(name: string, value: string): void {
    const classified = classify([name, value], this.named);
    if (classified.secret) this.found.push(classified, ...partsOf(classified));
  }

  private certain(name: string, value: string): void {
    this.found.push({
      ...classify([name, value], this.named),
      secret: true,
      sought: value.length > 3,
    });
  }

  /** Most of these are no secret, such as a package or a model, so there must be a sign of one. */
  private option(name: string, value: string): void {
    if (suggestsSecret(name) || isNamed(name, this.named)) this.variable(name, value);
    else if (/^[\w.~+/=-]+$/.test(value) && !/^[.~]?\//.test(value)) this.token(name, value);
  }

  private token(name: string, value: string): void {
    if (looksRandom(value) || ISSUED.test(value)) this.certain(name, value);
  }

  private url(url: string): void {
    const [, login, path = "", query = ""] =
      /^[^/]*\/\/(?:([^?#]*?:[^@]*|[^/?#]*)@(?![^/?#]*@))?[^/?#]*([^?#]*)(.*)$/.exec(url) ?? [];
    const bothWays = (text: string): string[] => [...new Set([unescapeUrl(text), text])];
    if (login !== undefined && !/^[^:]*:\d+\//.test(login)) {
      const password = /:(.+)/.exec(login)?.[1];
      const user = login.replace(/:.*/, "");
      // To conceal "postgres" in postgresql://postgres:postgres@ would show just what it is.
      const echoed = password && /^[a-z]+$/i.test(password) && url.split(password).length > 2;
      if (echoed) this.certain("login", login);
      else for (const each of password ? bothWays(password) : []) this.certain("password", each);
      if (!password && /^http/i.test(url) && user) this.certain("password", user);
      else this.token("user", user);
    }
    for (const part of path.split(/[/;]/)) if (!part.includes("=")) this.token("path", part);
    for (const [, name = "", value = ""] of query.matchAll(/[?&#]([^=&#?]+)=([^&#]*)/g)) {
      const decoded = unescapeUrl(value.replaceAll("+", " "));
      if (!classify([name, decoded], this.named).secret) continue;
      for (const each of new Set([decoded, value])) this.variable(name, each);
    }
  }

  private json(value: unknown, name: string, inVariables: boolean, depth: number): void {
    if (typeof value === "string" || typeof value === "number") {
      if (inVariables) this.variable(name, String(value));
      else this.option(name, String(value));
      this.text(String(value), depth + 1);
    } else if (Array.isArray(value) && name === "args") this.words(value.map(String), depth + 1);
    else if (typeof value === "object" && value !== null) {
      const holdsThem = inVariables || /^(env|headers)$/i.test(name) || suggestsSecret(name);
      for (const [key, item] of Object.entries(value))
        this.json(item, Array.isArray(value) ? name : key, holdsThem, depth);
    }
  }

  /** What is inside one word. */
  text(text: string, depth: number): void {
    if (depth > DEEPEST) return;
    const parsed = /^\s*[[{"]/.test(text) ? tryParse(text) : undefined;
    if (parsed !== undefined) {
      this.json(parsed, "value", false, depth);
      return;
    }
    for (const [url] of text.matchAll(URLS)) this.url(url);
    const password = LOGIN.exec(text)?.[1];
    if (password) this.certain("password", password);
    for (const [, token = ""] of text.matchAll(BEARER))
      if (/\d/.test(token)) this.certain("Authorization", token);
    for (const [, name = "", value = ""] of text.matchAll(SETTING))
      if (suggestsSecret(name) || isNamed(name, this.named))
        this.variable(name, value.replace(/^["'{](.*)["'}]$/s, "$1"));
    // A connection string's values end at a semicolon, and may hold spaces.
    for (const [, name = "", value = ""] of text.matchAll(/;\s*([\w ]+)=([^;"'{]+)(?=;|$)/g))
      if (suggestsSecret(name) && !/^\s/.test(value)) this.variable(name.trim(), value);
  }

  private flagged(flag: string, value: string, next: string | undefined): void {
    const [, header, headerValue] = HEADER.exec(value) ?? [];
    if (/^H$|headers?$/i.test(flag) && flag !== "h" && !/^\s*[[{]/.test(value)) {
      const [, name, inline] = ASSIGNMENT.exec(value) ?? [];
      if (header && headerValue) this.variable(header, headerValue);
      else if (name && inline) this.variable(name, inline);
      else if (next !== undefined && !next.startsWith("-") && /^[\w-]+$/.test(value))
        this.variable(value, next);
      else this.variable(flag, value);
    } else if (/^(u|user|login)$/.test(flag) && /^[^:]+:(?!\d+$|\/\/)/.test(value)) {
      this.certain("password", value.replace(/^[^:]+:/, ""));
    } else if (/^[akpt]$/i.test(flag) && /^(?=.*\d)(?=.*[a-z])[^/@:=]{6,}$/i.test(value)) {
      this.certain(flag, value);
    } else if (!SCRIPT.test(value) || isNamed(flag, this.named)) this.option(flag, value);
  }

  words(words: string[], depth: number): void {
    if (depth > DEEPEST) return;
    for (const [index, word] of words.entries()) {
      const [before = "", next, afterNext] = [words[index - 1], words[index + 1], words[index + 2]];
      const isScript = /\s/.test(word) && /^-\w*c$|^\/c$|^-+command$/i.test(before);
      const script = isScript ? shellWords(word) : undefined;
      if (script) {
        this.words(
          script.map((each) => each.replace(/(;|&&)$/, "")),
          depth + 1,
        );
        continue;
      }
      const [, flag, inline] = FLAG.exec(word) ?? [];
      const setsVariable = /^(-e|--env|env|export)$/.test(before) || /^--env=/.test(word);
      const [, name, value] = (setsVariable ? ASSIGNMENT : VARIABLE).exec(word) ?? [];
      const [, header, headerValue] = HEADER.exec(word) ?? [];
      const joined = JOINED_PASSWORD.exec(word)?.[1];
      if (name && value && !value.startsWith("$")) this.variable(name, value);
      else if (joined) this.certain("password", joined);
      else if (flag && inline !== undefined) this.flagged(flag, inline, undefined);
      else if (flag && next !== undefined && !next.startsWith("--"))
        this.flagged(flag, next, afterNext);
      else if (header && headerValue && suggestsSecret(header) && /\s|^x-|^auth/i.test(word))
        this.variable(header, headerValue);
      else if (!flag && !FLAG.test(before)) this.option("argument", word);
      this.text(value ?? inline ?? word, depth);
      // A whole command may be one argument, as it is for ssh.
      if (/\s/.test(word) && !/^\s*[[{]/.test(word)) this.words(word.split(/\s+/), depth + 1);
    }
  }
}

/** Only the secrets: the rest of a command is stored as it is. `named` is what `--secret` gave. */
export function secretsInArguments(args: string[], named: string[]): NamedValue[] {
  const search = new Search(named);
  search.words(args, 0);
  return search.found;
}

/** A server may quote just one part of a value, such as the password in a connection string. */
export function secretsInText(text: string, named: string[]): NamedValue[] {
  const search = new Search(named);
  search.text(text, 0);
  return search.found;
}
