/** The address of a LangGraph Server, as a source of threads. */
import { UserError } from "./errors";

export function isServerAddress(source: string): boolean {
  return /^https?:\/\//i.test(source.trim());
}

/** In the one spelling that is stored and shown. No error quotes it, as it may hold a credential. */
export function serverAddress(given: string): string {
  const refusal = (problem: string): UserError => new UserError("server-address", problem);
  if (!isServerAddress(given) || !URL.canParse(given.trim()))
    throw refusal("That is no server's address. Give one with its http:// or https://, such as http://127.0.0.1:2024.");
  const { origin, pathname, username, password, search, searchParams, hash } = new URL(given.trim());
  if (searchParams.has("baseUrl"))
    throw refusal('That is a link to Studio. Give the server\'s own address, which follows "baseUrl=" in it.');
  if (username || password || search || hash) {
    throw refusal(
      "Give the server's own address, with no user, password, query or fragment. Its key goes in the project's environment, as LANGGRAPH_API_KEY.",
    );
  }
  return origin + pathname.replace(/\/+$/, "");
}
