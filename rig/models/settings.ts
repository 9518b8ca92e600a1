export interface Access {
  key?: string;
  baseUrl?: string;
  /** Sent with each request. Their values are as secret as the key. */
  headers?: Record<string, string>;
}

/** Takes a line for the person who is waiting. It holds no key or header value. */
export type OnNotice = (message: string) => void;

export interface ModelSettings extends Access {
  model: string;
  /** In the provider's own word. */
  effort: string | null;
  /** No request asks for a longer reply. One may ask for less, to fit the model's context. */
  maxTokens: number;
  /** Hears of retries, and of a server that cuts the prompt or passes `maxTokens`. */
  onNotice?: OnNotice;
}
