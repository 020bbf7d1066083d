/** The only module that knows @vscode/webview-ui-toolkit, which is archived upstream. */
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeProgressRing,
  vsCodeTextArea,
  vsCodeTextField,
} from "@vscode/webview-ui-toolkit";
import { h, type ComponentChildren, type Ref, type VNode } from "preact";
import { useOffer } from "./use-offer";

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeProgressRing(),
  vsCodeTextArea(),
  vsCodeTextField(),
);

function element(tag: string, props: Record<string, unknown>, children?: ComponentChildren): VNode {
  return h(`vscode-${tag}`, props, children) as VNode;
}

interface ButtonProps {
  children: string;
  onClick(): void;
  secondary?: boolean;
  disabled?: boolean;
  title?: string;
  elementRef?: Ref<HTMLElement>;
}

export function Button({ children, secondary, elementRef, disabled = false, onClick, title }: ButtonProps): VNode {
  const appearance = secondary ? "secondary" : "primary";
  return element(
    "button",
    { appearance, disabled, title, ref: elementRef, onClick: () => disabled || onClick() },
    children,
  );
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
  title?: string;
  hideLabel?: boolean;
}

export function Checkbox({ label, checked, onChange, title, hideLabel }: CheckboxProps): VNode {
  // The element also reports changes that came from its `checked` property.
  const report = ({ target }: { target: HTMLInputElement }): unknown =>
    target.checked !== checked && onChange(target.checked);
  return element("checkbox", { checked, title, class: hideLabel ? "unlabelled" : "", onChange: report }, label);
}

interface TextInputProps {
  /** Read by screen readers only. */
  label: string;
  value: string;
  onInput(value: string): void;
  onKeyDown?(event: KeyboardEvent): void;
  placeholder?: string;
  /** With rows it takes several lines. */
  rows?: number;
  code?: boolean;
  /** With it, text that the user did not type is an offer, which typing replaces. A new number offers it anew. */
  offer?: number;
  elementRef?: Ref<HTMLElement>;
}

export function TextInput({
  label,
  onInput,
  code,
  offer,
  elementRef,
  placeholder = "",
  ...rest
}: TextInputProps): VNode {
  const { typed, ...selecting } = useOffer(rest.value, offer);
  const props = {
    ...rest,
    ...selecting,
    placeholder,
    ref: elementRef,
    class: code ? "unlabelled code" : "unlabelled",
    onInput: ({ target }: { target: HTMLInputElement }) => {
      typed(target.value);
      onInput(target.value);
    },
  };
  return element(rest.rows ? "text-area" : "text-field", props, label);
}

export function Spinner(): VNode {
  return element("progress-ring", { "aria-hidden": "true" });
}

/** A webview that calls `focus()` takes the keyboard from wherever the user has gone meanwhile. */
export function focusWithinPage(control: Element | null | undefined): void {
  if (document.hasFocus() && control instanceof HTMLElement) control.focus();
}

/** A ref that focuses a control once it has drawn its insides. */
export function focusOnMount(control: HTMLElement | null): void {
  if (control) requestAnimationFrame(() => focusWithinPage(control));
}
