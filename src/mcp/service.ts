/** What passes between the tools and the protocol's SDK, which is in a bundle of its own. */

export interface ToolListing {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  annotations: { readOnlyHint: boolean; destructiveHint?: boolean; openWorldHint?: boolean };
}

export interface Caller {
  /** Its reason is the one that the client gave. */
  signal: AbortSignal;
  progress(message: string): void;
}

export interface ToolService {
  instructions: string;
  listing: ToolListing[];
  /** It never rejects. */
  call(name: string, args: unknown, caller: Caller): Promise<{ text: string; isError: boolean }>;
}
