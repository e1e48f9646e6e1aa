import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { gettext, interpolate, ngettext } from "../../i18n";
import { dialog, focusPrompt } from "../commands";
import type { Desk } from "../work/desk";
import { type History, type Note, server } from "../work/server";
import type { Sheet } from "../work/sheet";
import { Help } from "./Help";

function close(): void {
  dialog.value = null;
}

function Modal({ title, children }: { title: string; children: ComponentChildren }) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const modal = element.current;
    modal?.showModal();
    modal?.querySelector<HTMLElement>("input, textarea, .primary")?.focus();
    return () => {
      modal?.close();
      focusPrompt();
    };
  }, []);
  return (
    <dialog ref={element} class="editor-dialog" aria-labelledby="dialog-title" onCancel={close}>
      <header>
        <h2 id="dialog-title">{title}</h2>
        <button type="button" class="quiet" aria-label={gettext("Close")} onClick={close}>
          ×
        </button>
      </header>
      {children}
    </dialog>
  );
}

interface FormProps {
  title: string;
  action: string;
}

/** Closes once `send` has succeeded, and otherwise says why not. */
function Form(props: FormProps & { send(): Promise<void>; children: ComponentChildren }) {
  const [outcome, setOutcome] = useState<"sending" | Error>();
  const submit = (event: Event) => {
    event.preventDefault();
    setOutcome("sending");
    props.send().then(close, setOutcome);
  };
  return (
    <Modal title={props.title}>
      <form onSubmit={submit}>
        {props.children}
        {outcome instanceof Error && (
          <p class="notice danger" role="alert">
            {outcome.message}
          </p>
        )}
        <footer>
          <button type="submit" class="primary" disabled={outcome === "sending"}>
            {props.action}
          </button>
        </footer>
      </form>
    </Modal>
  );
}

function Ask(props: FormProps & { label: string; send(text: string): Promise<void> }) {
  const [text, setText] = useState("");
  return (
    <Form {...props} send={() => props.send(text.trim())}>
      <label>
        {props.label}
        <input
          type="text"
          dir="auto"
          required
          maxLength={2000}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
    </Form>
  );
}

function CorrectText({ desk, sheet }: { desk: Desk; sheet: Sheet }) {
  const texts = sheet.utterances.map(({ text }) => text);
  const [turn, setTurn] = useState(Math.min(sheet.cursor.value, sheet.end - 1));
  const [edited, setEdited] = useState<string>();
  const old = texts[turn] ?? "";
  // A text area turns every line break into a line feed.
  const text = edited?.replaceAll("\n", old.match(/\r\n?/)?.[0] ?? "\n") ?? old;
  const choose = (index: number) => {
    setTurn(index);
    setEdited(undefined);
  };
  return (
    <Form
      title={gettext("Correct the text")}
      action={gettext("Save")}
      send={() => desk.correctText(turn, text)}
    >
      <label>
        {gettext("Turn")}
        <select value={turn} onChange={(event) => choose(event.currentTarget.selectedIndex)}>
          {texts.map((each, index) => (
            <option
              key={index}
              value={index}
            >{`${index}: ${[...each].slice(0, 50).join("")}`}</option>
          ))}
        </select>
      </label>
      <label>
        {gettext("Text")}
        <textarea
          dir="auto"
          rows={4}
          value={edited ?? old}
          onInput={(event) => setEdited(event.currentTarget.value)}
        />
      </label>
      <p class="muted">
        {gettext(
          "The text changes for everybody. Spans move with their words, and one that your edit touches is flagged.",
        )}
      </p>
    </Form>
  );
}

function AskNote({ sheet, kind }: { sheet: Sheet; kind: Note["kind"] }) {
  const turn = sheet.current ? sheet.cursor.value : null;
  const titles =
    kind === "flag"
      ? [gettext("Flag turn %(n)s"), gettext("Flag this dialogue")]
      : [gettext("Comment on turn %(n)s"), gettext("Comment on this dialogue")];
  return (
    <Ask
      title={interpolate(titles[turn === null ? 1 : 0] ?? "", { n: turn ?? "" })}
      label={kind === "flag" ? gettext("What should a reviewer look at?") : gettext("Comment")}
      action={gettext("Add")}
      send={async (text) => {
        const note = await server.note(sheet.work.assignment, { kind, text, turn });
        sheet.notes.value = [...sheet.notes.value, note];
      }}
    />
  );
}

function ConfirmSubmit({ desk, sheet }: { desk: Desk; sheet: Sheet }) {
  const unchecked = sheet.undecided();
  const seen = unchecked.filter((index) => sheet.seen.has(index));
  const unseen = unchecked.length - seen.length;
  const carries = sheet.layers.includes("state") && unchecked.length < sheet.stops().length;
  const submit = (accepted: number[]) => () => {
    sheet.markAccepted(accepted);
    close();
    desk.submit();
  };
  const counted = (text: string, n: number) => interpolate(text, { n });
  return (
    <Modal
      title={counted(
        ngettext("%(n)s turn is not checked", "%(n)s turns are not checked", unchecked.length),
        unchecked.length,
      )}
    >
      <p>
        {gettext("Suggestions on an unchecked turn stay out of training and exports.")}{" "}
        {carries && gettext("A checked turn keeps the whole state that it shows.")}{" "}
        {unseen > 0 &&
          counted(
            ngettext(
              "%(n)s turn never came on screen, and cannot be accepted.",
              "%(n)s turns never came on screen, and cannot be accepted.",
              unseen,
            ),
            unseen,
          )}
      </p>
      <footer>
        <button type="button" onClick={submit([])}>
          {gettext("Submit as it is")}
        </button>
        {seen.length > 0 && (
          <button type="button" class="primary" onClick={submit(seen)}>
            {counted(gettext("Accept the %(n)s seen and submit"), seen.length)}
          </button>
        )}
      </footer>
    </Modal>
  );
}

function MyWork({ desk }: { desk: Desk }) {
  const [page, setPage] = useState(1);
  const [found, setFound] = useState<History>();
  const [error, setError] = useState<Error>();
  useEffect(() => {
    server.history(desk.project.slug, page).then(({ count, results }) => {
      setFound((old) => ({ count, results: [...(old?.results ?? []), ...results] }));
    }, setError);
  }, [desk, page]);
  const names = {
    open: gettext("Open"),
    reserved: gettext("Next"),
    submitted: gettext("Submitted"),
    skipped: gettext("Skipped"),
    lapsed: gettext("Lapsed"),
    visiting: gettext("Draft"),
  };
  const visit = (assignment: number) => () => {
    close();
    desk.visit(assignment);
  };
  return (
    <Modal title={gettext("My work")}>
      {error && <p class="notice danger">{error.message}</p>}
      {found?.count === 0 && <p class="muted">{gettext("Nothing yet.")}</p>}
      <ul class="my-work">
        {found?.results.map(({ assignment, id, status, has_draft, opening }) => (
          <li key={assignment}>
            <button type="button" class="quiet" onClick={visit(assignment)}>
              <bdi>{id}</bdi> <bdi class="muted">{opening}</bdi>
              {status === "submitted" && has_draft ? (
                <span class="badge warn">{gettext("Changes not submitted")}</span>
              ) : (
                <span class={status === "submitted" ? "badge ok" : "badge"}>{names[status]}</span>
              )}
            </button>
          </li>
        ))}
      </ul>
      {found && found.results.length < found.count && (
        <button type="button" onClick={() => setPage(page + 1)}>
          {gettext("Older")}
        </button>
      )}
    </Modal>
  );
}

export function Dialogs({ desk }: { desk: Desk }) {
  const name = dialog.value;
  const sheet = desk.open.value?.sheet;
  if (name === "history") return <MyWork desk={desk} />;
  if (!name || !sheet) return null;
  switch (name) {
    case "help":
      return (
        <Modal title={gettext("Keys")}>
          <Help />
        </Modal>
      );
    case "submit":
      return <ConfirmSubmit desk={desk} sheet={sheet} />;
    case "text":
      return <CorrectText desk={desk} sheet={sheet} />;
    case "skip":
      return (
        <Ask
          title={gettext("Skip this dialogue")}
          label={gettext("Reason")}
          action={gettext("Skip")}
          send={(reason) => desk.skip(reason)}
        />
      );
    default:
      return <AskNote sheet={sheet} kind={name} />;
  }
}
