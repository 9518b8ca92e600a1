export type Handler = (request: Request) => Promise<Response>;

/** A suite's tools in one kind of server, ready for either transport. */
export interface Host {
  /** Serves until stdin ends and every request has been answered. */
  stdio(onBadLine: (error: Error) => void): Promise<void>;
  http(): Promise<Handler>;
}
