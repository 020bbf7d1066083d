/** A message in short, as lists of changes, calls and removals show it, and the words for its parts. */
import type { VNode } from "preact";
import { number } from "../../../src/protocol/counted";
import { typedJsonText } from "../../../src/protocol/typed-json";
import type { Json } from "../../../src/protocol/values";
import type { Message } from "../../../src/protocol/client/views";
import { classes, Icon } from "../../shared/controls";
import { oneLine } from "../../shared/format";
import { isTypedObject } from "../../shared/json";
import "./brief.css";
import { Content } from "./content";

const ROLES = new Map([
  ["human", { label: "Human", icon: "account" }],
  ["ai", { label: "AI", icon: "sparkle" }],
  ["tool", { label: "Tool", icon: "tools" }],
  ["system", { label: "System", icon: "gear" }],
]);

export function roleOf({ type, role }: Message): string {
  return ROLES.get(type)?.label ?? oneLine(role ?? type, 30);
}

export function iconOf({ type }: Message): string {
  return ROLES.get(type)?.icon ?? "comment";
}

export function tokensOf(usage: Json | undefined): string | undefined {
  if (!isTypedObject(usage) || typeof usage.input_tokens !== "number" || typeof usage.output_tokens !== "number")
    return undefined;
  return `${number(usage.input_tokens)} → ${number(usage.output_tokens)} tokens`;
}

function argumentList(args: Json): string {
  if (!isTypedObject(args)) return oneLine(args);
  return oneLine(
    Object.entries(args)
      .map(([name, value]) => `${name}: ${typedJsonText(value)}`)
      .join(", "),
  );
}

export function Brief({ message, change }: { message: Message; change?: "added" | "removed" }): VNode {
  const calls = [message.tool_calls, message.invalid_tool_calls].flat().filter(isTypedObject);
  return (
    <div class={classes("brief", change)}>
      <div class="line small">
        {change && <Icon name={change === "added" ? "add" : "remove"} label={change} />}
        <strong>{roleOf(message)}</strong>
        {message.name && <span class="muted clip">{oneLine(message.name)}</span>}
      </div>
      <Content content={message.content} message={message} hasCalls={calls.length > 0} start={240} />
      {calls.map((call) => (
        <div class="signature">
          {oneLine(call.name ?? "")}({argumentList(call.args ?? "")})
        </div>
      ))}
    </div>
  );
}
