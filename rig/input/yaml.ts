// Reads a user's YAML, and refuses what YAML would read as something other than was meant.
import { type Document, isNode, LineCounter, type Node, parseDocument, visit } from "yaml";
import { InputError, messageOf } from "../util/errors.js";
import { type Fail, refuseMisreadings } from "./yaml-misreadings.js";

export interface Yaml {
  value: unknown;
  /** The same, with each number and boolean as the text that was written: 1.10, 007, 1e3. */
  written: unknown;
  document: Document;
  lineOf(node: unknown): number | undefined;
}

function refuseBadAliases(document: Document, fail: Fail): void {
  const anchors = new Map<string, Node>();
  visit(document, {
    Value(_, node) {
      if (node.anchor) anchors.set(node.anchor, node);
    },
    Alias(_, { source, range }, path) {
      const named = anchors.get(source);
      if (!named)
        fail(range?.[0], `*${source} names no anchor above it. Quote text that starts with "*"`);
      if (path.includes(named))
        fail(range?.[0], `*${source} is inside the value that it names. Write the value out`);
    },
  });
}

function toValue(document: Document, file: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    // The parser's guard against a small file that expands to gigabytes. It throws this type for
    // an alias with no anchor too, but those have been refused by now.
    throw new InputError(
      error instanceof ReferenceError
        ? `${file} has too many aliases: an anchor may be used about 100 times, and fewer if it holds aliases. Write the values out.`
        : `${file} can't be read as YAML: ${messageOf(error)}. Write the values out, with no "<<" or aliases.`,
    );
  }
}

/** `textFields` hold free text, in which a "#" may be meant. JSON is YAML too. */
export function parseYaml(source: string, file: string, textFields: string[] = []): Yaml {
  const text = source.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const options = { lineCounter, merge: true, prettyErrors: false, logLevel: "error" } as const;
  const document = parseDocument(text, options);
  const fail: Fail = (offset, problem) => {
    throw new InputError(`${file}, line ${lineCounter.linePos(offset ?? 0).line}: ${problem}.`);
  };
  // An unknown tag is only a warning, and the first word of "!important note" would be lost.
  const error =
    document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (error)
    fail(
      error.pos[0],
      `${error.message}. Use plain spaces, leave out any code fence, and quote text that holds ": " or starts with a symbol`,
    );
  refuseBadAliases(document, fail);
  refuseMisreadings(document, text, textFields, fail);
  const value = toValue(document, file);
  visit(document, {
    Scalar(role, scalar) {
      if (role !== "key" && scalar.value !== null) scalar.value = scalar.source ?? scalar.value;
    },
  });
  return {
    value,
    written: toValue(document, file),
    document,
    lineOf: (node) =>
      isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : undefined,
  };
}
