/** The tools that a model was offered, each as a signature that unfolds. */
import type { VNode } from "preact";
import type { CallDifference, ToolView } from "../../../src/protocol/client/model-calls";
import { CallBreakpointMenu } from "../../shared/call-breakpoints";
import { Disclosure, Paged } from "../../shared/controls";
import { oneLine, visible } from "../../shared/format";
import { JsonRow, JsonTree } from "../../shared/json-tree";
import { LongText } from "../../shared/long-text";
import { TextDiff } from "../text-diff";
import { argumentsOf } from "./wording";

function Changes({ before, after }: { before: ToolView; after: ToolView }): VNode {
  const parts = (["description", "parameters", "options"] as const).filter(
    (part) => JSON.stringify(before[part]) !== JSON.stringify(after[part]),
  );
  return (
    <>
      {parts.map((part) => (
        <TextDiff key={part} before={before[part]} after={after[part]} />
      ))}
    </>
  );
}

function Tool({ tool, difference }: { tool: ToolView; difference?: CallDifference["tools"] }): VNode {
  const { name, description, parameters, options } = tool;
  const args = argumentsOf(parameters);
  const change = difference?.changed.find(({ after }) => after.name === name);
  const title = (
    <>
      <span class="offered-name clip">
        {oneLine(name)}
        <span class="muted">({oneLine(args.map((each) => each.name + (each.isRequired ? "" : "?")).join(", "))})</span>
      </span>
      {(change || difference?.added.includes(name)) && <em class="small">{change ? "changed" : "new"}</em>}
    </>
  );
  return (
    <Disclosure class="offered" title={title} startOpen={change !== undefined}>
      {change && <Changes {...change} />}
      {description && change?.before.description === change?.after.description && (
        <LongText text={description} start={400} />
      )}
      {!description && parameters !== undefined && <p class="muted">It has no description.</p>}
      <dl>
        {args.map((each) => (
          <div key={each.name}>
            <dt>
              {visible(each.name)}
              {!each.isRequired && "?"}: <span class="muted">{oneLine(each.type, 300)}</span>
            </dt>
            {each.description && <dd>{visible(each.description)}</dd>}
          </div>
        ))}
      </dl>
      {parameters !== undefined && <JsonRow name="schema" value={parameters} />}
      {parameters !== undefined && <CallBreakpointMenu kind="tool" name={name} text="Breakpoint" />}
      {options && <JsonTree value={options} />}
    </Disclosure>
  );
}

export function Tools({ tools, difference }: { tools: ToolView[]; difference?: CallDifference["tools"] }): VNode {
  return <Paged items={tools}>{(tool) => <Tool key={tool.name} tool={tool} difference={difference} />}</Paged>;
}
