/** An error from the user's code, with links to its source. */
import type { VNode } from "preact";
import type { GraphError, SourceLocation } from "../../src/protocol/graph";
import { Disclosure, LinkButton, Paged } from "./controls";
import { visible } from "./format";
import { act } from "./host";
import { LongText } from "./long-text";
import { frameLocation } from "./stack";

export function SourceLink({ source, text }: { source: SourceLocation; text?: string }): VNode {
  const { path, cell, line } = source;
  const place = cell === undefined ? `:${line}` : `, cell ${cell}, line ${line}`;
  return (
    <LinkButton title={`Open ${path}`} onClick={() => void act("editor/openSource", source)}>
      {text ?? `${path.split(/[\\/]/).at(-1)}${place}`}
    </LinkButton>
  );
}

function stackLine(line: string): VNode {
  const source = frameLocation(line);
  return <div>{source ? <SourceLink source={source} text={visible(line)} /> : visible(line)}</div>;
}

export function ErrorDetails({ error }: { error: GraphError }): VNode {
  return (
    <div class="error-details">
      <LongText text={`${error.name}: ${error.message}`} start={600} />
      {error.router?.targets && (
        <LongText text={`The router can answer ${error.router.targets.join(", ")}.`} start={300} />
      )}
      {error.source && <SourceLink source={error.source} />}
      {error.stack && (
        <Disclosure title="Stack">
          <div class="stack">
            <Paged items={error.stack.split(/\r?\n/)}>{stackLine}</Paged>
          </div>
        </Disclosure>
      )}
    </div>
  );
}
