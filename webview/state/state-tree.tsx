/** The state as a tree that asks for each level when it is unfolded. Any value in it can be edited. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Unsaved, ValuePath, ValueRow } from "../../src/protocol/client/views";
import { Icon, ShowMore, ToolButton } from "../shared/controls";
import { Loaded } from "../shared/feedback";
import { visible } from "../shared/format";
import { act } from "../shared/host";
import { pretty } from "../shared/json";
import { JsonTree, SHORT_TEXT, TreeRow } from "../shared/json-tree";
import { MenuButton } from "../shared/menu";
import { running } from "../shared/session";
import { useRequest } from "../shared/use-request";
import { Editor, startEditingAt } from "./editing";
import { Origin } from "./origin";
import { Table } from "./table";

const PAGE = 50;
/** Of a data URL in a preview, the start is enough. */
const BASE64 = /(;base64,[\w+/-]{8})[\w+/=-]+…?/g;

interface Place {
  checkpointId: string;
  path: ValuePath;
}

const UNSAVED: Record<Unsaved, string> = {
  untracked: "An untracked value. No checkpoint holds it, so it is not restorable and cannot be edited.",
  default:
    "The default of the state's class. No checkpoint holds it, so it is not restorable: nodes get the default in today's code.",
};

/** `readOnly`: it is, or is part of, a value that no checkpoint holds. */
type RowPlace = Place & { readOnly?: boolean };

function Children({ checkpointId, path, readOnly }: RowPlace): VNode {
  const [count, setCount] = useState(PAGE);
  return (
    <Loaded answer={useRequest("langgraph/children", { checkpointId, path, start: 0, count })} what="the value">
      {({ rows, total }) => (
        <>
          {rows.map((row) => (
            <StateRow
              key={row.key}
              row={row}
              checkpointId={checkpointId}
              path={[...path, row.key]}
              readOnly={readOnly}
            />
          ))}
          <ShowMore left={total - rows.length} onClick={() => setCount(count * 2)} />
        </>
      )}
    </Loaded>
  );
}

function WholeText(place: Place): VNode {
  return (
    <Loaded answer={useRequest("langgraph/value", place)} what="the text">
      {({ value }) => <JsonTree value={value} />}
    </Loaded>
  );
}

async function copy(place: Place): Promise<void> {
  const body = await act("langgraph/value", { ...place, spelled: true });
  if (body) await act("editor/copy", { text: typeof body.value === "string" ? body.value : pretty(body.value) });
}

export function StateRow({ row, checkpointId, path, readOnly }: RowPlace & { row: ValueRow }): VNode {
  const [showOrigin, setShowOrigin] = useState(false);
  const [asTree, setAsTree] = useState(false);
  const isEditable = !readOnly && row.unsaved !== "untracked";
  const below = { checkpointId, path, readOnly: readOnly || row.unsaved !== undefined };
  const name = path.join(".");
  const place = JSON.stringify(path);
  const isText = row.type === "string";
  // Bytes, and objects that show as a text, are cut too.
  const isLong = isText ? row.preview.length > SHORT_TEXT : row.preview.endsWith("…");
  const trailing = (
    <>
      {row.unsaved ? (
        <span class="muted small unsaved" title={UNSAVED[row.unsaved]}>
          {row.unsaved}, not restorable
        </span>
      ) : (
        row.lossy && <Icon name="warning" label="A checkpoint cannot restore this value" />
      )}
      <span class="hover-actions">
        {isEditable && (
          <ToolButton
            icon="edit"
            label={`Edit ${name}`}
            disabled={running.value}
            onClick={() => void startEditingAt(place, { checkpointId, path }, isText)}
          />
        )}
        <MenuButton
          label={`More actions for ${name}`}
          items={[
            row.table && { label: asTree ? "Show as a Table" : "Show as a Tree", run: () => setAsTree(!asTree) },
            !below.readOnly && { label: "Who Wrote This", run: () => setShowOrigin(true) },
            isEditable && {
              label: "Edit in a JSON Tab",
              disabled: running.value,
              run: () => act("editor/editJson", { checkpointId, path }),
            },
            { label: "Copy Value", run: () => copy({ checkpointId, path }) },
          ]}
        />
      </span>
    </>
  );
  const attached = (
    <>
      <Editor place={place} label={`Value of ${name}`} />
      {showOrigin && (
        <Origin of={{ checkpointId, key: String(path[0]), path: path.slice(1) }} close={() => setShowOrigin(false)} />
      )}
    </>
  );
  return (
    <TreeRow
      name={row.key}
      preview={visible(row.preview).replace(BASE64, "$1…")}
      type={row.type}
      trailing={trailing}
      attached={attached}
    >
      {row.table && !asTree ? (
        <Table {...below} />
      ) : row.childCount > 0 ? (
        <Children {...below} />
      ) : (
        isLong && <WholeText checkpointId={checkpointId} path={path} />
      )}
    </TreeRow>
  );
}
