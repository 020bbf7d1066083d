/** Submits a draft once at a time, and keeps the reason when it is refused. */
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../src/protocol/errors";

export function useSubmit(): { problem?: string; submit(work: () => unknown): void } {
  const [problem, setProblem] = useState<string>();
  const busy = useRef(false);

  async function attempt(work: () => unknown): Promise<void> {
    busy.current = true;
    try {
      await work();
      setProblem(undefined);
    } catch (error) {
      setProblem(messageOf(error));
    } finally {
      busy.current = false;
    }
  }

  return { problem, submit: (work) => void (busy.current || attempt(work)) };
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
