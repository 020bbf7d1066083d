/** The Messages tab: a list of messages of any length, of which only those in view are asked for. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Overview, ValueRow } from "../../../src/protocol/client/views";
import { counted } from "../../../src/protocol/counted";
import { Empty, Loaded } from "../../shared/feedback";
import { visible } from "../../shared/format";
import { useRequest } from "../../shared/use-request";
import { useVirtualList } from "../../shared/use-virtual-list";
import { useMemoryTools, type MemoryTools } from "./memory-tools";
import { MessageCard } from "./message";
import "./messages.css";
import { Reply, repliesAfter } from "./replies";

/** Requests start and end at multiples of this, so that a small scroll asks nothing. */
const PAGE = 10;
const USUAL_HEIGHT = 90;
const NEAR_THE_END_PX = 24;
const NO_MESSAGES = <Empty>There are no messages at this checkpoint.</Empty>;

function MessageList({
  list,
  checkpointId,
  tools,
}: {
  list: ValueRow;
  checkpointId: string;
  tools: MemoryTools;
}): VNode {
  const key = String(list.key);
  const scroller = useRef<HTMLDivElement>(null);
  /** The list follows its end until the user scrolls away from there. */
  const following = useRef(true);
  const lastTop = useRef(0);
  /** What the user unfolds at this checkpoint must not push the list up. */
  const touchedAt = useRef<string>(null);
  const [view, setView] = useState({ first: 0, last: 0 });

  const last = following.current ? list.childCount : Math.min(view.last, list.childCount);
  const start = Math.max(0, Math.floor((last - (view.last - view.first)) / PAGE - 1) * PAGE);
  const count = Math.ceil(last / PAGE + 1) * PAGE - start;
  const answer = useRequest("langgraph/messages", { checkpointId, key, start, count });
  const { total = 0, rows = [] } = answer.body ?? {};
  const shownId = answer.input?.checkpointId ?? checkpointId;

  const virtual = useVirtualList(scroller, { count: total, estimateSize: () => USUAL_HEIGHT, overscan: 3 });
  const items = virtual.getVirtualItems();
  const inView = { first: items[0]?.index ?? 0, last: items.at(-1)?.index ?? 0 };
  useLayoutEffect(() => setView(inView), [inView.first, inView.last]);

  const replies = repliesAfter(shownId);
  useLayoutEffect(() => {
    const held = touchedAt.current === shownId && replies.length === 0;
    if (following.current && !held) scroller.current!.scrollTop = scroller.current!.scrollHeight;
  });

  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current!;
    if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX) following.current = true;
    else if (scrollTop < lastTop.current) following.current = false;
    lastTop.current = scrollTop;
  }

  // The cards flow below each other, so that no height that is out of date can lay one over another.
  const drawn = items.map(({ index, size }) => {
    const row = rows[index - (rows[0]?.index ?? 0)];
    if (!row) return <div key={index} style={{ height: `${size}px` }} />;
    // A new function each time: a card that has moved up is measured under its new index.
    const measure = (card: HTMLElement | null): void => virtual.measureElement(card);
    return (
      <div key={row.message.id} data-index={index} ref={measure}>
        <MessageCard row={row} stateKey={key} checkpointId={shownId} tools={tools} />
      </div>
    );
  });
  return (
    <div
      class="scroller conversation"
      ref={scroller}
      role="feed"
      aria-label="Conversation"
      tabIndex={0}
      onScroll={onScroll}
      onClickCapture={() => (touchedAt.current = shownId)}
    >
      <Loaded answer={answer} what="the messages">
        {() => total + replies.length === 0 && NO_MESSAGES}
      </Loaded>
      <div
        class="message-list"
        style={{ minHeight: `${virtual.getTotalSize()}px`, paddingTop: `${items[0]?.start ?? 0}px` }}
      >
        {drawn}
      </div>
      {replies.map((reply) => (
        <Reply key={reply.callId} reply={reply} />
      ))}
    </div>
  );
}

export function Conversations({ overview, checkpointId }: { overview: Overview; checkpointId: string }): VNode {
  const lists = overview.keys.filter((row) => row.conversation);
  const [chosen, setChosen] = useState("messages");
  const list = lists.find((row) => row.key === chosen) ?? lists[0];
  const tools = useMemoryTools(String(list?.key), checkpointId);
  if (!list) return NO_MESSAGES;
  return (
    <>
      <div class="conversation-bar line">
        {lists.length > 1 && (
          <select aria-label="Message list" value={list.key} onChange={(event) => setChosen(event.currentTarget.value)}>
            {lists.map(({ key }) => (
              <option value={key}>{visible(String(key))}</option>
            ))}
          </select>
        )}
        <span class="muted small clip grow">{counted(list.childCount, "message")}</span>
        {tools.menu}
      </div>
      {tools.panel}
      <MessageList key={list.key} list={list} checkpointId={checkpointId} tools={tools} />
    </>
  );
}
