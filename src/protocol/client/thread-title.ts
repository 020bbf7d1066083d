import type { ThreadSummary } from "./views";

/** A thread is named by its first message until the user names it. */
export function threadTitle({ id, name, preview }: Pick<ThreadSummary, "id" | "name" | "preview">): string {
  return name ?? (preview.trim() || id);
}
