// The secrets of a server that another client has set up, and that the proxy stands in front of.
import { classify, isNamed, soughtIn, suggestsSecret } from "../../rig/secrets/classify.js";
import type { Secret } from "../../rig/secrets/conceal.js";
import { secretsInArguments, secretsInText } from "./embedded-secrets.js";
import { classifyAll, fromShell } from "./values.js";

/** A login sets PWD, XDG_SESSION_CLASS and the like, to plain words and paths. */
const isCredential = (name: string, value: string): boolean =>
  name !== "PWD" &&
  suggestsSecret(classify(["", value]).secret ? name : name.replace(/session/i, ""));

/** The whole environment is the server's, and most of it is no secret, so there must be a sign of one. */
export function secretsOfProxied(words: string[], named: string[] = []): Secret[] {
  const values = [
    ...secretsInArguments(words, named),
    ...(Object.entries(process.env) as Secret[]).flatMap(([name, value]) => [
      ...(isCredential(name, value) || isNamed(name, named)
        ? classifyAll([[name, value]], named)
        : []),
      ...secretsInText(value, named),
    ]),
  ];
  const others = named.filter((name) => !values.some((each) => isNamed(each.name, [name])));
  return [...soughtIn(values), ...others.map(fromShell)];
}
