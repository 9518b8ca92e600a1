/** Adjusted p-values, in the order given. Holm (1979). */
export function holm(values: number[]): number[] {
  const adjusted = [...values];
  let floor = 0;
  for (const [rank, [index, p]] of [...values.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    floor = Math.max(floor, Math.min(1, (values.length - rank) * p));
    adjusted[index] = floor;
  }
  return adjusted;
}
