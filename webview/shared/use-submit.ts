/** Submits a draft once at a time, and keeps the reason when it is refused. */
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../src/protocol/errors";

interface Submitter {
  problem?: string;
  /** Does nothing while other work is under way, as after a double click. */
  submit(work: () => unknown): void;
  /** Waits for such work. */
  enqueue(work: () => unknown): void;
}

export function useSubmit(): Submitter {
  const [problem, setProblem] = useState<string>();
  const busy = useRef<Promise<void>>(undefined);

  async function attempt(work: () => unknown): Promise<void> {
    try {
      await work();
      setProblem(undefined);
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  function enqueue(work: () => unknown): void {
    const done = (busy.current = busy.current?.then(() => attempt(work)) ?? attempt(work));
    void done.then(() => busy.current === done && (busy.current = undefined));
  }

  return { problem, enqueue, submit: (work) => void (busy.current ?? enqueue(work)) };
}

/** Ctrl+Enter or Cmd+Enter submits, and so does Enter alone with `plainEnter`. Shift+Enter never does. */
export function submitOnEnter(submit: () => void, plainEnter: boolean): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    if (!plainEnter && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    if (!event.repeat) submit();
  };
}
