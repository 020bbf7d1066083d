/** A finding, and what the host and its clients both say of findings and of a router's failure. */
import type { GraphError, SourceLocation } from "../graph";
import { START } from "../names";
import type { NodePath } from "./views";

export interface Finding {
  kind:
    | "mutation"
    | "lossy-value"
    | "refused-value"
    | "no-checkpointer"
    | "unpaired-tool-call"
    | "unknown-key"
    | "unknown-node"
    | "conflicting-writes"
    | "caught-error"
    | "caught-interrupt"
    | "goto-and-edge";
  message: string;
  checkpointId: string;
  node?: string;
  key?: string;
  /** The task that made the mistake. */
  taskId?: string;
  /** Of a lossy or a refused value, as in `odd.add`. */
  path?: string;
  source?: SourceLocation;
}

/** Equal for the findings of a loop's visits. A caught error's text may differ each time, as by a request's id. */
export function mistakeOf({ kind, message, node, source }: Omit<Finding, "checkpointId">): string {
  return JSON.stringify([kind, kind === "caught-error" ? node : message, source?.path, source?.cell, source?.line]);
}

/** The first finding of each mistake. */
export function distinctFindings(findings: Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.filter((finding) => !seen.has(mistakeOf(finding)) && seen.add(mistakeOf(finding)));
}

/** For an error that has a `router`. `path` is that of the node whose task it failed. */
export function routerFailure(path: NodePath, { name, router = {} }: GraphError): string {
  const place = path === "" || path.endsWith(START) ? "at the start" : `after ${path}`;
  const outcome = router.answer === undefined ? `threw ${name}` : `answered "${router.answer}"`;
  return `The router ${router.name ? `${router.name} ` : ""}${place} ${outcome}`;
}
