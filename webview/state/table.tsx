/** An array, a data frame or a list of records as a table, a page at a time. A click on a cell edits it. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ValuePath } from "../../src/protocol/client/views";
import { number } from "../../src/protocol/counted";
import { classes, ToolButton } from "../shared/controls";
import { Loaded } from "../shared/feedback";
import { visible } from "../shared/format";
import { call } from "../shared/host";
import { running } from "../shared/session";
import { useRequest } from "../shared/use-request";
import { Editor, startEditing, startEditingAt } from "./editing";
import "./table.css";

const ROWS = 20;
const COLUMNS = 20;
const NUMBER = /^-?(\d[\d.e+-]*|inf)$|^nan$/i;

interface PagerProps {
  noun: string;
  start: number;
  size: number;
  total: number;
  go(start: number): void;
}

function Pager({ noun, start, size, total, go }: PagerProps): VNode | null {
  if (total <= size && start === 0) return null;
  const last = Math.max(0, Math.ceil(total / size) - 1) * size;
  const [from, to, all] = [start + 1, Math.min(total, start + size), total].map(number);
  const button = (icon: string, which: string, target: number): VNode => (
    <ToolButton icon={icon} label={`${which} ${noun}`} disabled={target === start} onClick={() => go(target)} />
  );
  return (
    <div class="line muted small">
      {button("chevron-left", "Previous", Math.max(0, Math.min(last, start - size)))}
      {button("chevron-right", "Next", Math.min(last, start + size))}
      {start === last ? button("arrow-left", "First", 0) : button("arrow-right", "Last", last)}
      <span>
        {noun} {from}–{to} of {all}
      </span>
    </div>
  );
}

interface TableProps {
  checkpointId: string;
  path: ValuePath;
  readOnly?: boolean;
}

export function Table({ checkpointId, path, readOnly }: TableProps): VNode {
  const [row, setRow] = useState(0);
  const [column, setColumn] = useState(0);
  const [edited, setEdited] = useState(path);
  const asked = { checkpointId, path, rows: { start: row, count: ROWS }, columns: { start: column, count: COLUMNS } };
  const place = `cell ${JSON.stringify(path)}`;
  const edit = (cell: ValuePath, text: string, missing = false): void => {
    setEdited(cell);
    const at = { checkpointId, path: cell };
    if (!missing) void startEditingAt(place, at, text.startsWith('"'));
    else startEditing({ place, checkpointId, save: (value) => call("langgraph/setValue", { ...at, value }) }, null);
  };
  return (
    <Loaded answer={useRequest("langgraph/table", asked)} what="the table">
      {({ columns, rows, totalRows, totalColumns }) => (
        <>
          <div class="value-table">
            <table aria-label={path.join(".")}>
              <thead>
                <tr>
                  <td />
                  {columns.map(({ name, type }) => (
                    <th key={name} scope="col">
                      {visible(name)}
                      {type && <div class="muted small">{type}</div>}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {rows.map(({ label, cells }, at) => (
                  <tr key={at}>
                    <th scope="row">{visible(label)}</th>
                    {cells.map(({ text, path: cell, missing }, across) => (
                      <td key={across} class={classes(NUMBER.test(text) && "number", missing && "muted")}>
                        <button
                          title={(missing ? "This row has no such field" : text) + (readOnly ? "" : "\nClick to edit")}
                          disabled={running.value || readOnly}
                          onClick={() => edit(cell, text, missing)}
                        >
                          {missing ? "–" : visible(text)}
                        </button>
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
          <Pager noun="rows" start={row} size={ROWS} total={totalRows} go={setRow} />
          <Pager noun="columns" start={column} size={COLUMNS} total={totalColumns} go={setColumn} />
          <Editor place={place} label={`Value of ${edited.join(".")}`} />
        </>
      )}
    </Loaded>
  );
}
