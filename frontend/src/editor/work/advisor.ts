/** The list of choices for a sheet, and the server's help with it. Nothing here makes anyone wait. */
import { computed, effect, signal, untracked } from "@preact/signals";
import { ApiError } from "../../api";
import type { ScoredFrame } from "../../types";
import { choicesFor } from "../choices";
import type { Choice } from "../choices/choice";
import type { Focus } from "../model/doubt";
import { isEmpty } from "../model/edits";
import { spanOf } from "../model/labels";
import { flatten } from "../model/state";
import { type Span, sameSpan } from "../model/text";
import { type Candidates, server } from "./server";
import type { Sheet } from "./sheet";

const markedBy = (focus: Focus): Span | undefined =>
  focus.kind === "span" ? focus.span : focus.kind === "frame" ? spanOf(focus.frame) : undefined;

export class Advisor {
  /** How many questions to the server are waiting or under way. */
  readonly pending = signal(0);
  readonly candidates = signal<(Candidates & { turn: number }) | null>(null);
  private readonly ranked = signal<{ turn: number; span: Span; frames: ScoredFrame[] } | null>(
    null,
  );
  private readonly moved = signal<{ list: string; focus: Focus; row: number } | null>(null);

  readonly choices = computed((): Choice[] => {
    const { sheet } = this;
    const [index, focus] = [sheet.cursor.value, sheet.focus.value];
    if (!sheet.current) return [];
    const [candidates, ranked] = [this.candidates.value, this.ranked.value];
    const context = sheet.context(
      index,
      flatten(candidates?.turn === index ? candidates.state : {}),
    );
    return choicesFor(
      context,
      focus,
      sheet.typed.value,
      ranked?.turn === index && sameSpan(ranked.span, markedBy(focus)) ? ranked.frames : [],
    );
  });

  /** The row that Enter picks, or -1. A new name takes a move to it, once there are others. */
  readonly row = computed(() => {
    const [typed, focus, moved] = [
      this.sheet.typed.value,
      this.sheet.focus.value,
      this.moved.value,
    ];
    const choices = this.choices.value;
    if (moved?.list === typed && moved.focus === focus) {
      return Math.min(moved.row, choices.length - 1);
    }
    const { isLabelling, vocabulary } = this.sheet;
    return isLabelling && choices[0] && (!choices[0].novel || vocabulary.isEmpty) ? 0 : -1;
  });

  constructor(readonly sheet: Sheet) {}

  moveRow(step: number): void {
    const count = this.choices.value.length;
    const row =
      this.row.value < 0 && step < 0 ? count - 1 : (this.row.value + step + count) % count;
    if (count)
      this.moved.value = { list: this.sheet.typed.value, focus: this.sheet.focus.value, row };
  }

  type(text: string): void {
    this.moved.value = null;
    this.sheet.typed.value = text;
  }

  pick(choice: Choice, alone = false): void {
    const edit = (alone && choice.alone) || choice.edit;
    this.moved.value = null;
    if (isEmpty(edit)) this.sheet.goTo(this.sheet.cursor.value, choice.opens?.focus);
    else this.sheet.edit(edit);
  }

  /** Starts following the sheet, and returns the function that stops. */
  watch(): () => void {
    const { sheet } = this;
    const id = sheet.work.assignment;
    const stops = [
      effect(() => {
        if (!sheet.fixes.value) return;
        const fixed = untracked(() => sheet.turns.value.findLastIndex(({ edited }) => edited));
        const from = Math.min(sheet.cursor.peek(), fixed);
        const turns = sheet.turns.peek();
        return this.ask(80, async (signal) => {
          // The model builds on what is on screen up to the fix, checked or not.
          const dialogue = sheet.dialogue();
          for (const turn of dialogue.turns.slice(0, from + 1)) turn.checked = true;
          const answer = await server.suggest(id, dialogue, signal);
          const undone = sheet.turns.peek()[from]?.change !== turns[from]?.change;
          if (!undone) sheet.refresh(answer.dialogue, from);
        });
      }),
      effect(() => {
        const turn = sheet.cursor.value;
        sheet.revision.value;
        if (!sheet.layers.includes("state") || turn === sheet.end) return;
        return this.ask(120, async (signal) => {
          const answer = await server.candidates(id, { dialogue: sheet.dialogue(), turn }, signal);
          this.candidates.value = { ...answer, turn };
        });
      }),
      effect(() => {
        const [turn, focus] = [sheet.cursor.value, sheet.focus.value];
        const span = markedBy(focus);
        if (!span) return;
        return this.ask(30, async (signal) => {
          const body = { dialogue: sheet.dialogue(), turn, ...span };
          this.ranked.value = {
            turn,
            span,
            frames: (await server.labels(id, body, signal)).frames,
          };
        });
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** Asks after a pause, and returns the function that withdraws the question. */
  private ask(delay: number, question: (signal: AbortSignal) => Promise<void>): () => void {
    const controller = new AbortController();
    const count = (step: number) => {
      this.pending.value = this.pending.peek() + step;
    };
    count(1);
    setTimeout(async () => {
      try {
        if (!controller.signal.aborted) await question(controller.signal);
      } catch (error) {
        // Help is optional: without it the editor goes on with what it has.
        if (!controller.signal.aborted && !(error instanceof ApiError)) throw error;
      } finally {
        count(-1);
      }
    }, delay);
    return () => controller.abort();
  }
}
