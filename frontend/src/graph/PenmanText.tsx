import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { gettext } from "../i18n";
import { complete, language } from "./language";
import type { Remark } from "./protocol";
import type { Session } from "./session";
import type { Vocabulary } from "./vocabulary";

export function PenmanText({ session, known }: { session: Session; known: Vocabulary }) {
  const host = useRef<HTMLDivElement>(null);
  const vocabulary = useRef(known);
  vocabulary.current = known;

  useLayoutEffect(() => {
    const extensions = [
      language,
      history(),
      closeBrackets(),
      bracketMatching(),
      indentUnit.of("   "),
      placeholder(gettext("(c / concept :role value)")),
      autocompletion({
        override: [(context) => complete(context, vocabulary.current)],
        icons: false,
      }),
      tooltips({ position: "fixed" }),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        ...closeBracketsKeymap,
        ...standardKeymap,
        ...historyKeymap,
      ]),
      EditorState.phrases.of({ Completions: gettext("Completions") }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": gettext("Penman text"), tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) session.type(update.state.doc.toString());
      }),
      EditorView.domEventObservers({
        focus: () => {
          session.hasCaret = true;
        },
        blur: () => {
          session.hasCaret = false;
          session.flush();
        },
      }),
    ];
    const view = new EditorView({ parent: host.current ?? undefined });
    const stopWriting = effect(() => {
      // A new state has a new history, so undo cannot bring back text from before an outside change.
      const doc = session.written.value.text;
      const anchor = Math.min(view.state.selection.main.head, doc.length);
      view.setState(EditorState.create({ doc, extensions, selection: { anchor } }));
    });
    const stopMarking = effect(() => {
      const { fault, remarks, written } = session;
      const marks = fault.value ? [fault.value] : remarks.value;
      const severity = fault.value ? "error" : "warning";
      written.value;
      view.dispatch(setDiagnostics(view.state, diagnostics(view.state, marks, severity)));
    });
    return () => {
      stopWriting();
      stopMarking();
      view.destroy();
    };
  }, [session]);

  // A key that the text has used, such as Escape on a list of completions, goes no further.
  const keepUsedKeys = (event: KeyboardEvent) => {
    if (event.defaultPrevented || event.isComposing) event.stopPropagation();
  };
  // biome-ignore lint/a11y/noStaticElementInteractions: the text box inside is what is interactive
  return <div class="graph-text" dir="ltr" ref={host} onKeyDown={keepUsedKeys} />;
}

function diagnostics(
  state: EditorState,
  marks: Remark[],
  severity: Diagnostic["severity"],
): Diagnostic[] {
  const points = marks.length ? [...state.doc.toString()] : [];
  const utf16 = (offset: number) => points.slice(0, offset).join("").length;
  return marks
    .slice(0, 50)
    .map(({ message, start, end }) => ({ from: utf16(start), to: utf16(end), severity, message }));
}
