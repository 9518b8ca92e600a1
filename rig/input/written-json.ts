import { type Node, parseTree } from "jsonc-parser";
import { sameNumber } from "../grading/numbers.js";

/** 1.50 is "1.5", as the ids of stored plans have it. An id of 20 digits isn't rounded. */
const asText = (number: string): string =>
  sameNumber(number, String(Number(number))) ? String(Number(number)) : number;

/** Valid JSON's value, with each number as text. */
export function writtenJson(text: string): unknown {
  const written = (node: Node | undefined): unknown => {
    const children = node?.children ?? [];
    if (node?.type === "number") return asText(text.slice(node.offset, node.offset + node.length));
    if (node?.type === "object") return Object.fromEntries(children.map(entryOf));
    return node?.type === "array" ? children.map(written) : node?.value;
  };
  const entryOf = ({ children: [key, value] = [] }: Node) => [key?.value, written(value)];
  return written(parseTree(text, [], { allowTrailingComma: true }));
}
