import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { gettext, interpolate, ngettext } from "../../i18n";
import type { Frame } from "../../types";
import { focusPrompt, PROMPT_ID, requestSubmit } from "../commands";
import { type Labels, spanOf } from "../model/labels";
import { effective, type Slots } from "../model/state";
import { overlap, type Span, sameSpan } from "../model/text";
import type { Desk, Open } from "../work/desk";
import type { Sheet } from "../work/sheet";
import { NoteList, type TurnProps, TurnView } from "./Turn";
import { offsetIn } from "./Utterance";

/** Turns are laid out in blocks of this many, so that the browser can skip those far away. */
const BLOCK = 20;

const rowOf = (node: EventTarget | null) => (node as Element | null)?.closest<HTMLElement>(".turn");

/** Turns a drag or a double click into marked words, and a click into a move of the cursor. */
function useMouse(sheet: Sheet) {
  const firstClick = useRef<{ index: number; span?: Span }>();
  return (down: MouseEvent) => {
    const row = rowOf(down.target);
    const text = row?.querySelector(".utterance");
    const again = down.detail === 2 && firstClick.current;
    if (!again) firstClick.current = undefined;
    if (down.button || (!again && (down.target as Element).closest("button, .picker"))) return;
    const release = (up: MouseEvent) => {
      const selection = getSelection();
      const index = again ? again.index : Number(row?.dataset.turn);
      if (!sheet.isAnnotated(index)) return;
      const { utterance, labels, editsFrames, editsState } = sheet.context(index);
      const byCharacter = up.altKey || up.ctrlKey || up.metaKey;
      let span: Span | undefined;
      let frame: Frame | undefined;
      if (again) {
        // The first click may have moved the page under the pointer, so its place counts.
        span = again.span && utterance.snap(again.span, byCharacter);
      } else if (text?.contains(down.target as Node) && selection?.rangeCount) {
        const range = selection.getRangeAt(0);
        const start = offsetIn(text, range.startContainer, range.startOffset);
        const end = offsetIn(text, range.endContainer, range.endOffset);
        if (start < end) span = utterance.snap({ start, end }, byCharacter);
        else {
          const spot = clickedCharacter(text, down, utterance.snap.bind(utterance), start, range);
          firstClick.current = { index, span: spot };
          frame = labels.frames?.find(
            (f) => spot && overlap(spanOf(f) ?? { start: 0, end: 0 }, spot),
          );
        }
      }
      if (span && !editsFrames && !editsState) return sheet.goTo(index);
      selection?.removeAllRanges();
      sheet.goTo(index, span ? { kind: "span", span } : frame && { kind: "frame", frame });
      focusPrompt();
    };
    addEventListener("mouseup", release, { once: true });
  };
}

/** A caret lies between two characters; this is the one under the pointer. */
function clickedCharacter(
  text: Element,
  click: MouseEvent,
  snap: (span: Span, byCharacter: boolean) => Span | undefined,
  at: number,
  caret: Range,
): Span | undefined {
  const [before, after] = [at - 1, at].map((start) => snap({ start, end: start + 1 }, true));
  const isAfter = click.clientX >= caret.getBoundingClientRect().left !== text.matches(":dir(rtl)");
  return sameSpan(before, after) || isAfter ? (after ?? before) : (before ?? after);
}

/** Records each turn whose text comes on screen. */
function useSeen(sheet: Sheet, scroller: { current: HTMLElement | null }) {
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        for (const { target, intersectionRatio, intersectionRect, rootBounds } of entries) {
          const fillsScreen = intersectionRect.height > (rootBounds?.height ?? 0) / 3;
          if (intersectionRatio <= 0.9 && !fillsScreen) continue;
          sheet.seen.add(Number(rowOf(target)?.dataset.turn));
          observer.unobserve(target);
        }
      },
      { threshold: [0.1, 0.25, 0.5, 0.95] },
    );
    for (const turn of scroller.current?.querySelectorAll(".reading") ?? []) observer.observe(turn);
    return () => observer.disconnect();
  }, [sheet, scroller]);
}

/** The current turn rests in the upper part, with what was just said above it. */
function keepInView(pane: HTMLElement | null): void {
  const row = pane?.querySelector<HTMLElement>(".current");
  if (!pane || !row) return;
  const top = row.offsetTop - pane.scrollTop;
  const room = pane.clientHeight;
  const rest = Math.max(0, Math.min(room * 0.3, room - row.offsetHeight - 120));
  if (top < Math.min(rest, 60) || top > Math.max(rest, room - row.offsetHeight - 160)) {
    pane.scrollTop = row.offsetTop - rest;
  }
}

function Finish({ desk, sheet }: { desk: Desk; sheet: Sheet }) {
  const left = sheet.unchecked().length;
  const isCurrent = sheet.cursor.value === sheet.end;
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (isCurrent) button.current?.focus({ preventScroll: true });
  }, [isCurrent]);
  if (sheet.isSingle && !isCurrent) return null;
  return (
    <div class={isCurrent ? "finish current" : "finish"}>
      <button
        type="button"
        ref={button}
        id={isCurrent ? PROMPT_ID : undefined}
        tabIndex={isCurrent ? undefined : -1}
        class={left ? "" : "primary"}
        aria-describedby="finish-note"
        onClick={() => requestSubmit(desk)}
      >
        {gettext("Submit and go on")} {isCurrent && <kbd aria-hidden>Enter</kbd>}
      </button>
      <span id="finish-note" class="muted">
        {left
          ? interpolate(
              ngettext("%(n)s turn is not checked.", "%(n)s turns are not checked.", left),
              { n: left },
            )
          : gettext("Every turn is checked.")}
      </span>
    </div>
  );
}

/** Draws a turn again only when something of its own has changed. */
function Row({ before, ...props }: Omit<TurnProps, "change"> & { before: Slots }) {
  const { open, index, labels, isCurrent, carried, notes } = props;
  const change = effective(before, labels.change);
  const changed = change.map(([key]) => key).join("\n");
  return useMemo(
    () => <TurnView {...props} change={change} />,
    [open, index, labels, changed, isCurrent, carried?.join(), notes],
  );
}

export function Transcript({ desk, open }: { desk: Desk; open: Open }) {
  const { sheet } = open;
  const [cursor, states, carried] = [sheet.cursor.value, sheet.states.value, sheet.carried.value];
  const notes = sheet.notes.value;
  const scroller = useRef<HTMLElement>(null);
  const onMouseDown = useMouse(sheet);
  useSeen(sheet, scroller);

  useLayoutEffect(() => {
    sheet.seen.add(cursor);
    keepInView(scroller.current);
  }, [sheet, cursor]);
  useEffect(() => {
    const resizing = new ResizeObserver(() => keepInView(scroller.current));
    if (scroller.current) resizing.observe(scroller.current);
    return () => resizing.disconnect();
  }, []);

  const turns = sheet.turns.value;
  const blocks = [...turns.keys()].filter((index) => index % BLOCK === 0);
  const row = (labels: Labels, index: number) => (
    <Row
      key={index}
      {...{ open, index, labels, notes }}
      before={states[index] as Slots}
      isCurrent={index === cursor}
      carried={carried && carried.from < index && index <= carried.to ? carried.keys : undefined}
    />
  );
  return (
    <section
      class="transcript"
      aria-label={gettext("Transcript")}
      ref={scroller}
      onMouseDown={onMouseDown}
    >
      <NoteList sheet={sheet} notes={notes.filter(({ turn }) => turn === null)} />
      {blocks.map((first) => (
        <ol key={first} start={first} class={sheet.isFar(first + BLOCK / 2) ? "far" : undefined}>
          {turns.slice(first, first + BLOCK).map((labels, at) => row(labels, first + at))}
        </ol>
      ))}
      <Finish desk={desk} sheet={sheet} />
    </section>
  );
}
