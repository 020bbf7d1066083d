/** Asks the adapter where a text came and went, once the typing has paused, and again as the thread grows. */
import { useLayoutEffect, useState } from "preact/hooks";
import type { SearchResult } from "../../../src/protocol/client/story";
import { useRequest } from "../../shared/use-request";

const TYPING_PAUSE_MS = 150;

export interface Search {
  /** `undefined` until the answer for this text has come. */
  found?: SearchResult;
  error?: string;
  isWaiting: boolean;
}

export function useSearch(text: string, version: unknown): Search {
  const [settled, setSettled] = useState(text);
  useLayoutEffect(() => {
    const timer = setTimeout(setSettled, TYPING_PAUSE_MS, text);
    return () => clearTimeout(timer);
  }, [text]);
  const { body, input, error } = useRequest("langgraph/search", settled ? { text: settled } : undefined, version);
  if (!text) return { isWaiting: false };
  const found = input?.text === text ? body : undefined;
  return { found, error, isWaiting: !found && !error };
}
