/** Breakpoints before a tool's or a model's calls, wherever one is named. */
import type { VNode } from "preact";
import { callName } from "../../src/protocol/breakpoints";
import type { Call } from "../../src/protocol/client/calls";
import { oneLine } from "./format";
import { act } from "./host";
import { MenuButton, type MenuItem, type MenuItems } from "./menu";
import { breakpoints } from "./session";

function isSet(path: string): boolean {
  return breakpoints.value.some((breakpoint) => breakpoint.path === path);
}

/** Without a name, for all calls of the kind. */
export function toggleCallBreakpoint(kind: Call["kind"], name?: string): MenuItem {
  const path = callName(kind, name);
  const calls =
    name === undefined ? `Every ${kind === "tool" ? "Tool" : "Model"} Call` : `Calls of ${oneLine(name, 40)}`;
  return {
    label: `${isSet(path) ? "Remove Breakpoint" : "Break"} Before ${calls}`,
    run: () => act("editor/toggleBreakpoint", { path }),
  };
}

/** Most graphs have one model, whose name a setting may change, so a model's own is left to the Breakpoints view. */
export function CallBreakpointMenu({ kind, name, text }: Pick<Call, "kind" | "name"> & { text?: string }): VNode {
  const own = kind === "tool" ? name : undefined;
  const path = callName(kind, own);
  const items: MenuItems = [
    toggleCallBreakpoint(kind, own),
    {
      label: isSet(path) ? "Edit Breakpoint…" : "Add Conditional Breakpoint…",
      run: () => act("editor/editBreakpoint", { path }),
    },
    kind === "tool" && toggleCallBreakpoint(kind),
  ];
  const holds = isSet(callName(kind)) || isSet(callName(kind, name));
  return (
    <MenuButton
      class={holds ? "call-breakpoint is-set" : "call-breakpoint"}
      icon={holds ? "debug-breakpoint-function" : "debug-breakpoint-function-unverified"}
      label={`Breakpoint before ${kind === "tool" ? oneLine(name, 40) : "model calls"}`}
      text={text}
      items={items}
    />
  );
}
