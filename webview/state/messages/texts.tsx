/** A field for each text in a message. Its other blocks, such as pictures, go as they are. */
import type { VNode } from "preact";
import type { Message } from "../../../src/protocol/client/views";
import type { Json, JsonObject } from "../../../src/protocol/values";
import { focusOnMount, TextInput } from "../../shared/toolkit";
import { textOf } from "./parts";

interface TextsProps {
  message: Message;
  label: string;
  takesFocus: boolean;
  onChange(message: Message): void;
  onKeyDown?(event: KeyboardEvent): void;
}

export function Texts({ message, label, takesFocus, onChange, onKeyDown }: TextsProps): VNode {
  const { content } = message;
  const blocks = [content].flat();
  const places = [...blocks.keys()].filter((place) => textOf(blocks[place]!) !== undefined);
  const withText = (place: number, text: string): Json => {
    if (!Array.isArray(content)) return text;
    const old = blocks[place] ?? { type: "text" };
    return blocks.toSpliced(place, 1, typeof old === "string" ? text : { ...(old as JsonObject), text });
  };
  return (
    <>
      {(places.length > 0 ? places : [blocks.length]).map((place, order) => (
        <TextInput
          label={label}
          rows={1}
          value={textOf(blocks[place] ?? "")!}
          onInput={(text) => onChange({ ...message, content: withText(place, text) } as Message)}
          onKeyDown={onKeyDown}
          elementRef={takesFocus && order === 0 ? focusOnMount : undefined}
        />
      ))}
    </>
  );
}
