/** A copy that is just what a reader of the value's JSON would get. */
export const asJson = <T>(value: T): T => JSON.parse(JSON.stringify(value));
