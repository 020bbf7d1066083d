/** Says that code waits for an answer, and brings back the input box that another picker has displaced. */
import type { VNode } from "preact";
import type { Prompt } from "../../src/protocol/client/prompts";
import { Notice } from "./feedback";
import { act } from "./host";
import { LongText } from "./long-text";
import { Button } from "./toolkit";

export function TerminalPrompt({ prompt }: { prompt: Prompt }): VNode {
  const actions = (
    <div class="buttons">
      <Button onClick={() => void act("editor/showPrompt", {})}>Answer</Button>
      <Button secondary onClick={() => void act("editor/cancelPrompt", {})}>
        Cancel
      </Button>
    </div>
  );
  return (
    <Notice kind="info" icon="question" label="Terminal input">
      <strong>The code waits for your answer</strong>
      {prompt.text.trim() && <LongText text={prompt.text.trim()} start={600} />}
      {actions}
    </Notice>
  );
}
