/** What each key does. Letters are never commands, so typing can always begin at once. */
import { signal } from "@preact/signals";
import { addFrame, removeFrame, respan, setSlot } from "./model/edits";
import { spanOf } from "./model/labels";
import type { Desk, Open } from "./work/desk";
import type { Sheet } from "./work/sheet";

export type DialogName = "help" | "skip" | "comment" | "flag" | "history" | "submit" | "text";

export const dialog = signal<DialogName | null>(null);
export const panel = signal<"graph" | "tokens" | null>(null);

export const PROMPT_ID = "prompt";

export function focusPrompt(): void {
  document.getElementById(PROMPT_ID)?.focus({ preventScroll: true });
}

export function togglePanel(name: "graph" | "tokens"): void {
  panel.value = panel.value === name ? null : name;
}

/** Goes on once the Penman typed for these turns is in their labels, or else shows what is not. */
async function afterGraphs(sheet: Sheet, turns: number[], go: () => void): Promise<void> {
  const { typing } = sheet;
  const cursor = sheet.cursor.value;
  if (typing.open?.hasUnkeptText) {
    const kept = await typing.open.flush();
    if (!kept) document.querySelector<HTMLElement>(".projection [contenteditable]")?.focus();
    if (!kept || cursor !== sheet.cursor.value) return;
  }
  const unfinished = typing.unfinishedTurns().find((turn) => turns.includes(turn));
  if (unfinished === undefined) return go();
  sheet.goTo(unfinished);
  panel.value = "graph";
}

export function acceptTurn({ sheet, accept }: Open): void {
  afterGraphs(sheet, [sheet.cursor.value], accept);
}

export function requestSubmit(desk: Desk, accepting: number[] = []): void {
  const sheet = desk.open.value?.sheet;
  if (!sheet) return;
  afterGraphs(sheet, sheet.stops(), () => {
    sheet.markAccepted(accepting);
    if (sheet.undecided().length) dialog.value = "submit";
    else desk.submit();
  });
}

export function removeFocused({ sheet }: Open, alone: boolean): void {
  const focus = sheet.focus.value;
  const context = sheet.context(sheet.cursor.value);
  if (focus.kind === "frame") {
    sheet.edit(alone ? { remove: [focus.frame] } : removeFrame(context, focus.frame));
  } else if (focus.kind === "slot") {
    // Takes back this turn's change, or else unsets a value that was carried forward.
    const value = context.labels.change?.has(focus.key) ? context.before.get(focus.key) : null;
    const edit = setSlot(context, focus.key, value ?? null);
    if (edit.set) sheet.edit(alone ? { set: [[focus.key, value ?? null]] } : edit);
  }
}

function moveSideways({ sheet }: Open, event: KeyboardEvent): void {
  const text = document.querySelector(".turn.current .utterance");
  const isRightToLeft = !!text?.matches(":dir(rtl)");
  const step = event.key === "ArrowRight" ? 1 : -1;
  const along = isRightToLeft ? -step : step;
  const [index, focus] = [sheet.cursor.value, sheet.focus.value];
  const context = sheet.context(index);
  const { utterance } = context;
  const marked = focus.kind === "span" ? focus.span : undefined;
  const span = marked ?? (focus.kind === "frame" ? spanOf(focus.frame) : undefined);
  if (!event.shiftKey && !marked) {
    sheet.stepItem(step);
  } else if (!event.shiftKey || !span) {
    const next = utterance.neighbour(span, along) ?? span;
    if (next && (context.editsFrames || context.editsState))
      sheet.goTo(index, { kind: "span", span: next });
  } else {
    const edge = event.ctrlKey || event.metaKey ? "start" : "end";
    const moved = utterance.resize(span, edge, along, event.altKey);
    if (focus.kind !== "frame") sheet.goTo(index, { kind: "span", span: moved });
    else if (moved !== span) {
      const frame = respan(context, focus.frame, moved);
      const edit = addFrame(context, frame, [focus.frame]);
      if (edit.add) sheet.edit(edit, { kind: "frame", frame });
    }
  }
}

/** Keys in the field under the current turn. Returns whether the key was taken. */
function promptKey(desk: Desk, open: Open, event: KeyboardEvent): boolean {
  const { sheet, advisor } = open;
  const { key } = event;
  const typed = sheet.typed.value;
  const focus = sheet.focus.value;
  const inList = !!typed || focus.kind !== "turn";
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (key === "Enter") {
    const choice = advisor.choices.value[advisor.row.value];
    // A key that is held down checks nothing.
    if (event.repeat) return true;
    if (choice) advisor.pick(choice, event.shiftKey);
    else if (!sheet.current) requestSubmit(desk);
    else if (focus.kind === "slot" && focus.inPanel && !typed) sheet.goTo(sheet.cursor.value);
    else if (!sheet.isLabelling) acceptTurn(open);
    else advisor.moveRow(1);
  } else if (key === "ArrowDown" || key === "ArrowUp") {
    const step = key === "ArrowDown" ? 1 : -1;
    if (inList) advisor.moveRow(step);
    else sheet.step(step);
  } else if (typed) return false;
  else if (key === "Home") sheet.goTo(sheet.stops()[0] ?? sheet.end);
  else if (key === "End") sheet.goTo(sheet.end);
  else if (key === "." || key === ",") sheet.stepDoubt(key === "." ? 1 : -1);
  else if (key === "#") dialog.value = "comment";
  else if (key === "!") dialog.value = "flag";
  else if (!sheet.current || (modified && !event.shiftKey)) return false;
  else if (key === "ArrowLeft" || key === "ArrowRight") moveSideways(open, event);
  else if (key === "Delete" || key === "Backspace") {
    if (!event.repeat) removeFocused(open, event.shiftKey);
  } else if (/^[1-9]$/.test(key)) {
    const choice = advisor.choices.value[Number(key) - 1];
    if (choice && !event.repeat) advisor.pick(choice);
  } else return false;
  return true;
}

function pageKey(desk: Desk, { sheet }: Open, event: KeyboardEvent, inText: boolean): boolean {
  const command = (event.ctrlKey || event.metaKey) && !event.altKey;
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.slice(3);
  if (event.key === "Escape") {
    sheet.goTo(sheet.cursor.value);
    focusPrompt();
  } else if (command && event.key === "Enter") {
    if (event.repeat) return true;
    if (event.shiftKey) sheet.acceptSeen();
    else requestSubmit(desk, [sheet.cursor.value]);
  } else if (inText) return false;
  else if (command && (letter === "Z" || letter === "Y")) {
    sheet.travel(letter === "Z" && !event.shiftKey ? "undo" : "redo");
  } else if (event.key === "?") dialog.value = "help";
  else if (!event.altKey || event.ctrlKey) return false;
  else if (letter === "G") togglePanel("graph");
  else if (letter === "K") togglePanel("tokens");
  else if (letter === "S" && sheet.work.status !== "submitted") dialog.value = "skip";
  else if (letter === "M") dialog.value = "history";
  else return false;
  return true;
}

export function handleKey(desk: Desk, event: KeyboardEvent): void {
  const open = desk.open.value;
  const target = event.target as HTMLElement;
  // Safari ends a composition before the keydown of its Enter, and tells only by the key code.
  const composing = event.isComposing || event.keyCode === 229;
  if (!open || composing || event.defaultPrevented || dialog.value) return;
  const adrift = target === document.body && event.key !== "Tab";
  const inPrompt = target.id === PROMPT_ID || adrift;
  const inText = inPrompt
    ? !!open.sheet.typed.value
    : target.isContentEditable || target.matches("input, textarea, select");
  if (adrift && !event.ctrlKey && !event.metaKey) focusPrompt();
  if (pageKey(desk, open, event, inText) || (inPrompt && promptKey(desk, open, event))) {
    event.preventDefault();
  }
}
