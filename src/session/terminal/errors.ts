/** Why a read of the terminal has no answer, and what to do. */
import { UserError } from "../../protocol/errors";
import type { SourceLocation } from "../../protocol/graph";

const QUOTED_LENGTH = 200;

export interface Unanswered {
  text: string;
  secret: boolean;
  isAtLoad: boolean;
  envPlace: string;
}

function reads({ text }: Unanswered): string {
  const line = text.trim().replace(/\s+/g, " ");
  const quoted = line.length > QUOTED_LENGTH ? `…${line.slice(-QUOTED_LENGTH)}` : line;
  return quoted ? `The code asks "${quoted}" on the terminal` : "The code reads the terminal";
}

function withoutTerminal({ secret, isAtLoad, envPlace }: Unanswered): string {
  return secret || isAtLoad
    ? `put the value into ${envPlace}, and have the code ask only when it is not set`
    : "ask with interrupt(), which pauses the graph until it has the answer";
}

/** These are thrown in the user's code. */
export const refusals = {
  cannotAsk: (read: Unanswered) => `${reads(read)}, and there is none here. Instead, ${withoutTerminal(read)}.`,
  noAnswer: (read: Unanswered, why: string) =>
    `${reads(read)}, and ${why}. Run again and answer it, or ${withoutTerminal(read)}.`,
  notNow: (read: Unanswered) => `${reads(read)}. You will be asked at the next run, or at Reload.`,
  outsideRun: (read: Unanswered) =>
    `${reads(read)} while no graph is loading or running. Read it in a node, or ${withoutTerminal(read)}.`,
};

export const notices = {
  lostSecret: (standIn: string) =>
    `${standIn} in the state stands for a secret that was typed in an earlier session and not stored. The graph gets that text as it is. If it needs the secret, start a new thread, or rewind to before the step that wrote it.`,
};

export const terminalErrors = {
  notOpen: (id: number, openId: number | undefined) =>
    new UserError(
      "unknown-prompt",
      `The question ${id} is not open: it has been answered or withdrawn, or was never asked. ${openId === undefined ? "None waits for a reply." : `Reply to ${openId}.`}`,
    ),
  postponed: (refusal: string, source?: SourceLocation) => new UserError("needs-answer", refusal, source),
  keepsAsking: (refusal: string, source?: SourceLocation) =>
    new UserError(
      "unanswered",
      `${refusal}\nThe code caught that error and kept asking, so its process was ended.`,
      source,
    ),
};
