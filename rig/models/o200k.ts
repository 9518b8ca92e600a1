// Importing gpt-tokenizer's encoder takes as long as all the rest of a small probe, since it builds
// a Map of 200,000 strings. This counts from the same data file, and is tested against it.
import { readFileSync } from "node:fs";
import { O200K_TOKEN_SPLIT_REGEX } from "gpt-tokenizer/encodingParams/constants";
import { packageFile } from "../util/package.js";

const SLOTS = 2 ** 19;
const SPACE = 32;
const NEWLINE = 10;
/** Merging here is quadratic, so text with a longer word goes to the library. */
const LONGEST_PIECE = 200;

const mix = (hash: number, byte: number): number => Math.imul(hash ^ byte, 0x9e3779b1);
const slotOf = (hash: number): number => hash >>> 13;

/** A hash table of where each line starts. Lines are "BASE64 RANK", in the order of rank. */
function indexLines(file: Uint8Array): Int32Array {
  const starts = new Int32Array(SLOTS).fill(-1);
  for (let at = 0; at < file.length; ) at = indexLine(file, at, starts);
  return starts;
}

function indexLine(file: Uint8Array, start: number, starts: Int32Array): number {
  let at = start;
  let hash = 0;
  for (; file[at] !== SPACE; at += 1) hash = mix(hash, file[at] as number);
  let slot = slotOf(hash);
  while (starts[slot] !== -1) slot = (slot + 1) % SLOTS;
  starts[slot] = start;
  while (at < file.length && file[at] !== NEWLINE) at += 1;
  return at + 1;
}

function readRanks(): (base64: string) => number {
  const file = readFileSync(packageFile("dist/bundle/o200k_base.tiktoken"));
  const starts = indexLines(file);
  // A line's place in the file orders tokens as its rank does.
  return (base64) => {
    let hash = 0;
    for (let at = 0; at < base64.length; at += 1) hash = mix(hash, base64.charCodeAt(at));
    for (let slot = slotOf(hash); starts[slot] !== -1; slot = (slot + 1) % SLOTS) {
      const start = starts[slot] as number;
      const end = start + base64.length;
      if (file[end] === SPACE && file.toString("latin1", start, end) === base64) return start;
    }
    return Infinity;
  };
}

/** Byte-pair encoding: joins the neighbours of lowest rank until no two make a token. */
function countPiece(bytes: Buffer, rankOf: (base64: string) => number): number {
  if (rankOf(bytes.toString("base64")) < Infinity) return 1;
  const edges = Array.from({ length: bytes.length + 1 }, (_, at) => at);
  const pairAt = (at: number): number => rankOf(bytes.toString("base64", edges[at], edges[at + 2]));
  const ranks = edges.slice(2).map((_, at) => pairAt(at));
  for (let best = Math.min(...ranks); best < Infinity; best = Math.min(...ranks)) {
    const at = ranks.indexOf(best);
    edges.splice(at + 1, 1);
    ranks.splice(at, 1);
    for (const near of [at - 1, at]) if (near in ranks) ranks[near] = pairAt(near);
  }
  return edges.length - 1;
}

/** Text such as "<|endoftext|>" counts as text like any other. */
export function o200kCounter(): (text: string) => Promise<number> {
  const rankOf = readRanks();
  const counted = new Map<string, number>();
  return async (text) => {
    let total = 0;
    for (const piece of text.match(O200K_TOKEN_SPLIT_REGEX) ?? []) {
      if (piece.length > LONGEST_PIECE) {
        const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
        return countTokens(text, { disallowedSpecial: new Set() });
      }
      let tokens = counted.get(piece);
      if (tokens === undefined) {
        tokens = countPiece(Buffer.from(piece), rankOf);
        counted.set(piece, tokens);
      }
      total += tokens;
    }
    return total;
  };
}
