import { createHash } from "node:crypto";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

export interface Random {
  /** From 0 up to, but not including, 1. */
  float(): number;
  /** Both ends included. */
  int(low: number, high: number): number;
  pick<T>(items: readonly T[]): T;
  shuffle<T>(items: readonly T[]): T[];
}

/** Each `purpose` gets its own stream, so that drawing more for one never shifts another. */
export function seededRandom(seed: number, purpose: string): Random {
  // Hashed, because the generator's first draws from neighbouring seeds are alike.
  const digest = createHash("sha256").update(`${purpose}:${seed}`).digest();
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((at) => digest.readInt32LE(at)));
  const float = (): number => uniformFloat64(generator);
  const int = (low: number, high: number): number => uniformInt(generator, low, high);
  return {
    float,
    int,
    pick: <T>(items: readonly T[]) => items[int(0, items.length - 1)] as T,
    shuffle: (items) =>
      items
        .map((item) => ({ item, key: float() }))
        .sort((a, b) => a.key - b.key)
        .map(({ item }) => item),
  };
}
