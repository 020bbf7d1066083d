/** Questions for code that reads the terminal. Only a client that has sent `supportsPrompts` gets them. */
import * as z from "zod";

export interface Prompt {
  id: number;
  /** It may be empty, or have several lines. */
  text: string;
  /** The answer is a credential, and is to be masked. */
  secret: boolean;
  /** The text is the end of the graph's output, so a client that shows that in the same place need not repeat it. */
  printed?: boolean;
}

export const promptArguments = {
  "langgraph/reply": z.object({ id: z.number(), text: z.string().nullish() }),
} as const;
