declare module "jstat" {
  const jStat: {
    normal: Record<"cdf" | "inv", (x: number, mean: number, sd: number) => number>;
    studentt: Record<"cdf" | "inv", (x: number, degrees: number) => number>;
    ibeta(x: number, a: number, b: number): number;
  };
  export default jStat;
}
