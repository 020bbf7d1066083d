/** How lists show the stored threads. */

/** A stored thread, without its checkpoints. */
export interface ThreadSummary {
  graph: string;
  id: string;
  name?: string;
  updatedAt: string;
  checkpoints: number;
  /** The start of its first message, which names it until the user does. */
  preview: string;
  /** As in `Status`. */
  importedFrom?: string;
  /** An application's calls were recorded in it. */
  isFromApplication?: boolean;
}

/** A thread is named by its first message until the user names it. */
export function threadTitle({ id, name, preview }: Pick<ThreadSummary, "id" | "name" | "preview">): string {
  return name ?? (preview.trim() || id);
}
