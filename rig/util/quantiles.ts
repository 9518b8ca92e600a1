import { quantile } from "simple-statistics";

const STEPS = Array.from({ length: 21 }, (_, step) => step / 20);

/** The least value, every fifth percentile, and the greatest. */
export const quantilesOf = (values: number[]): number[] => quantile(values, STEPS);
