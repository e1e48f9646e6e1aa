import { ApiError } from "../../api";
import { gettext } from "../../i18n";
import { dialog, focusPrompt } from "../commands";
import type { Desk } from "../work/desk";
import { Dialogs } from "./Dialogs";
import { Notices } from "./Notices";
import { Projections } from "./Projections";
import { Sidebar } from "./Sidebar";
import { StatusBar, Toolbar } from "./Toolbar";
import { Transcript } from "./Transcript";

const KEEPS_FOCUS = "input, textarea, select, dialog, .projection";

function Idle({ desk, home }: { desk: Desk; home: string }) {
  const reason = desk.idle.value;
  if (reason === "loading") return <div class="idle muted">{gettext("Loading…")}</div>;
  return (
    <div class="idle" role="status">
      <h1>
        {reason instanceof ApiError
          ? reason.message
          : reason === "offline"
            ? gettext("Waiting for the server")
            : gettext("No dialogues are left for you")}
      </h1>
      {reason === "offline" && (
        <p class="muted">{gettext("Your work is kept in this browser until it has been sent.")}</p>
      )}
      <p>
        <a class="button primary" href={home}>
          {gettext("Back to the project")}
        </a>
        <button type="button" onClick={() => (dialog.value = "history")}>
          {gettext("My work")}
        </button>
        <button type="button" onClick={() => desk.advance()}>
          {gettext("Look for work")}
        </button>
      </p>
    </div>
  );
}

/** After a click the keys work again at once, unless the click was into a field or the graph. */
function returnFocus(event: MouseEvent): void {
  // The path, because the click may already have taken its target off the page.
  const keeps = event.composedPath().some((part) => (part as Element).matches?.(KEEPS_FOCUS));
  if (event.detail && !keeps && getSelection()?.type !== "Range") focusPrompt();
}

export function Editor({ desk, home }: { desk: Desk; home: string }) {
  const open = desk.open.value;
  return (
    // biome-ignore lint/a11y: this only hands the focus back after a mouse click
    <div class="editor" onClick={returnFocus}>
      {open && <Toolbar desk={desk} open={open} />}
      <Notices desk={desk} />
      {open ? (
        <div class="workspace" key={open.sheet}>
          <div class="main-column">
            <Transcript desk={desk} open={open} />
            <Projections sheet={open.sheet} />
          </div>
          <Sidebar open={open} />
        </div>
      ) : (
        <Idle desk={desk} home={home} />
      )}
      {open && <StatusBar desk={desk} open={open} />}
      <Dialogs desk={desk} />
    </div>
  );
}
