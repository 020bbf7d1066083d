/** The menu of the project's named sets of settings. Their file is read each time it opens. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { GivenSettings, SettingSets } from "../../../src/protocol/client/settings";
import { ToolButton } from "../../shared/controls";
import { SourceLink } from "../../shared/error-details";
import { Notice, Problem } from "../../shared/feedback";
import { oneLine, visible } from "../../shared/format";
import { act, call } from "../../shared/host";
import { openMenu } from "../../shared/menu";
import { useSubmit } from "../../shared/use-submit";

const LABEL = "Named Settings";

interface SetsUse {
  /** The settings that would be saved. */
  read(): GivenSettings;
  choose(set: GivenSettings): void;
}

/** The button goes into a heading's line, and the problems below it. */
export function useSettingSets({ read, choose }: SetsUse): { button: VNode; problems: VNode } {
  const [ofFile, setOfFile] = useState<SettingSets["problem"]>();
  const { problem, submit } = useSubmit();

  const open = (anchor: HTMLElement): void =>
    submit(async () => {
      const { file, sets, problem } = await call("langgraph/settingSets", { spelled: true });
      setOfFile(problem);
      if (problem && sets.length === 0) return;
      const hasSets = sets.length > 0;
      openMenu(anchor, LABEL, [
        ...sets.map((set) => ({ label: `Use "${oneLine(set.name, 60)}"`, run: () => choose(set) })),
        { label: "Save These Settings As…", run: () => submit(() => void act("editor/saveSettingSet", read())) },
        hasSets && { label: "Rename…", run: () => act("editor/renameSettingSet", {}) },
        hasSets && { label: "Delete…", run: () => act("editor/deleteSettingSet", {}) },
        hasSets && { label: "Open Their File", run: () => act("editor/openSource", { path: file, line: 1 }) },
      ]);
    });

  const problems = (
    <>
      <Problem>{problem}</Problem>
      {ofFile && (
        <Notice kind="warning" onDismiss={() => setOfFile(undefined)}>
          <p>
            {visible(ofFile.message.replace(`${ofFile.source.path}:${ofFile.source.line}: `, "In their file, "))}{" "}
            <SourceLink source={ofFile.source} />
          </p>
        </Notice>
      )}
    </>
  );
  return { button: <ToolButton icon="bookmark" label={LABEL} opensMenu onClick={open} />, problems };
}
