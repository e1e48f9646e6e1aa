import { gettext, interpolate, ngettext } from "../../i18n";
import { type DialogName, dialog, panel, requestSubmit, togglePanel } from "../commands";
import type { Desk, Open } from "../work/desk";

function Tool(props: { label: string; keys?: string; run(): void; off?: boolean; on?: boolean }) {
  return (
    <button
      type="button"
      class="quiet"
      title={props.keys}
      disabled={props.off}
      aria-pressed={props.on}
      onClick={props.run}
    >
      {props.label}
    </button>
  );
}

const opens = (name: DialogName) => () => {
  dialog.value = name;
};

export function Toolbar({ desk, open: { sheet } }: { desk: Desk; open: Open }) {
  const { past, future } = sheet.history.value;
  const { layers } = desk.project;
  const total = sheet.stops().length;
  const checked = total - sheet.unchecked().length;
  const doubts = sheet.doubts().length;
  const submitted = sheet.work.status === "submitted";
  return (
    <div class="editor-bar">
      <h1 dir="auto">{sheet.work.dialogue.id ?? gettext("Dialogue")}</h1>
      {sheet.awaitsSubmit ? (
        <span class="badge warn">{gettext("Changes not submitted")}</span>
      ) : (
        submitted && <span class="badge ok">{gettext("Submitted")}</span>
      )}
      <span class="tally muted">
        <progress max={total} value={checked} aria-label={gettext("Turns checked")} />
        {interpolate(gettext("%(checked)s of %(total)s checked"), { checked, total })}
      </span>
      {doubts > 0 && (
        <button type="button" class="quiet doubts" onClick={() => sheet.stepDoubt(1)}>
          {interpolate(ngettext("%(n)s doubt", "%(n)s doubts", doubts), { n: doubts })}
          <kbd aria-hidden>.</kbd>
        </button>
      )}
      <span class="tools">
        <Tool
          label={gettext("Undo")}
          keys="Ctrl+Z"
          off={!past.length}
          run={() => sheet.travel("undo")}
        />
        <Tool
          label={gettext("Redo")}
          keys="Ctrl+Y"
          off={!future.length}
          run={() => sheet.travel("redo")}
        />
      </span>
      <span class="tools">
        {layers.some((layer) => layer !== "state") && (
          <Tool
            label={gettext("Graph")}
            keys="Alt+G"
            on={panel.value === "graph"}
            run={() => togglePanel("graph")}
          />
        )}
        {layers.includes("frames") && (
          <Tool
            label={gettext("Tokens")}
            keys="Alt+K"
            on={panel.value === "tokens"}
            run={() => togglePanel("tokens")}
          />
        )}
      </span>
      <span class="tools">
        <Tool label={gettext("Comment")} keys="#" run={opens("comment")} />
        <Tool label={gettext("Flag")} keys="!" run={opens("flag")} />
        {desk.project.role === "manager" && (
          <Tool label={gettext("Edit text")} run={opens("text")} />
        )}
        {!submitted && <Tool label={gettext("Skip")} keys="Alt+S" run={opens("skip")} />}
        <Tool label={gettext("My work")} keys="Alt+M" run={opens("history")} />
      </span>
      <span class="tools">
        <Tool
          label={gettext("Accept all")}
          keys="Ctrl+Shift+Enter"
          off={checked === total}
          run={() => sheet.acceptSeen()}
        />
        <button
          type="button"
          class={checked === total ? "primary" : ""}
          title="Ctrl+Enter"
          onClick={() => requestSubmit(desk)}
        >
          {gettext("Submit")}
        </button>
      </span>
    </div>
  );
}

function SaveState({ desk, open }: { desk: Desk; open: Open }) {
  const couriers = [open.courier, ...desk.outbox.value];
  const has = (state: string) => couriers.some(({ delivery }) => delivery.value.state === state);
  let [text, tone] = [gettext("Saved"), ""];
  if (has("refused")) [text, tone] = [gettext("Not saved"), "danger"];
  else if (couriers.some(({ safe }) => !safe.value) && has("offline")) {
    [text, tone] = [
      gettext("Offline, and the browser's storage is full: keep this tab open"),
      "danger",
    ];
  } else if (has("offline")) [text, tone] = [gettext("Offline: kept in this browser"), "warn"];
  else if (has("saving")) text = gettext("Saving…");
  return (
    <span
      class={tone ? `save-state badge ${tone}` : "save-state"}
      role={tone ? "alert" : undefined}
    >
      {text}
    </span>
  );
}

export function StatusBar({ desk, open }: { desk: Desk; open: Open }) {
  const status = desk.status.value;
  const hints = [
    ["Enter", gettext("accept")],
    ["1–9", gettext("pick")],
    ["← →", gettext("select")],
    ["Del", gettext("remove")],
    ["↑ ↓", gettext("turns")],
  ];
  return (
    <div class="editor-status">
      <button type="button" class="quiet" onClick={opens("help")}>
        <kbd aria-hidden>?</kbd> {gettext("Keys")}
      </button>
      <span class="hints">
        {hints.map(([key, meaning]) => (
          <span key={key}>
            <kbd>{key}</kbd> {meaning}
          </span>
        ))}
      </span>
      {open.sheet.firstUnseen.value === open.sheet.cursor.value && (
        <span class="badge" role="status">
          {gettext("Accepted up to here: this turn had not been on screen")}
        </span>
      )}
      {status?.worker_running === false && (
        <span class="badge warn">
          {gettext("No worker is running: suggestions will not improve")}
        </span>
      )}
      {status && (
        <span>
          {interpolate(gettext("%(done)s of %(total)s done, %(mine)s by you"), {
            done: status.done,
            total: status.total,
            mine: status.mine,
          })}
        </span>
      )}
      <SaveState desk={desk} open={open} />
    </div>
  );
}
