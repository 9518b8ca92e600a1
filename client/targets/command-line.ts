import { homedir } from "node:os";
import { split } from "shlex";
import type { Secret } from "../../rig/secrets/conceal.js";
import { InputError, messageOf } from "../../rig/util/errors.js";
import type { CommandServer } from "./server.js";
import type { Source } from "./target.js";

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;
const SHELL_OPERATOR = /(?:^|\s)(&&|\|\||[|&;]|\d?[<>]\S*)(?:\s|$)/;

export const withHome = (path: string): string => path.replace(/^~(?=\/|$)/, homedir);

function wordsOf(text: string): string[] {
  const operator = SHELL_OPERATOR.exec(text.replace(QUOTED, "_"))?.[1];
  if (operator) {
    throw new InputError(
      `--server runs no shell, so "${operator}" would be an argument. Use --cwd and --env, or --server "sh -c '...'".`,
    );
  }
  try {
    return split(text);
  } catch (error) {
    throw new InputError(
      `--server can't be split into words (${messageOf(error)}). Check its quotes.`,
    );
  }
}

/** Reads a command as a shell would split it, with any leading `NAME=value` as its environment. */
export function commandSource({ command: text, ...server }: CommandServer): Source {
  if (/^\s*https?:\/\//i.test(text))
    throw new InputError("--server takes a command. Give a URL with --url.");
  const words = server.args ? [text, ...server.args] : wordsOf(text);
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  const [command, ...args] = start < 0 ? [] : words.slice(start);
  if (!command) throw new InputError('--server needs a command, as in --server "node server.js".');
  const env = [
    ...Object.entries(server.env ?? {}),
    ...words.slice(0, start).map((word) => ASSIGNMENT.exec(word)?.slice(1) as Secret),
  ];
  return {
    spec: { kind: "command", command, args, env: env.map(([name]) => name) },
    endpoint: {
      command: withHome(command),
      args: args.map(withHome),
      env: Object.fromEntries(env),
    },
    given: [],
  };
}
