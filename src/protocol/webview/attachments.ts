/** A file on its way between a webview and the editor. */
import { UserError } from "../errors";

export interface EmbeddedFile {
  name: string;
  base64: string;
}

const MAX_ATTACHED_MB = 20;

export function checkAttachedSize(name: string, bytes: number): void {
  if (bytes <= MAX_ATTACHED_MB * 1_000_000) return;
  throw new UserError("too-large", `${name} is over ${MAX_ATTACHED_MB} MB, too large to attach. Scale it down first.`);
}
