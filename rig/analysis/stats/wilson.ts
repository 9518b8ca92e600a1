// Apart from the other statistics, as the public API has it, and each server would load their library.

/** The normal quantile for a two-sided 95% interval. */
export const Z = 1.959963984540054;

export interface Score {
  correct: number;
  n: number;
}

/** Wilson (1927). */
export function wilson({ correct, n }: Score, z = Z): [number, number] {
  const centre = (correct + z ** 2 / 2) / (n + z ** 2);
  const half = (z * Math.sqrt((correct * (n - correct)) / n + z ** 2 / 4)) / (n + z ** 2);
  return [correct === 0 ? 0 : centre - half, correct === n ? 1 : centre + half];
}
