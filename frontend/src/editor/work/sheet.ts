/** One dialogue being edited: its labels, the cursor, and the history of both. */
import { batch, computed, signal } from "@preact/signals";
import type { Dialogue, Frame, Layer, Option } from "../../types";
import { doubtsOf, type Focus, itemsOf, sameFocus } from "../model/doubt";
import { applyEdit, type Context, type Edit, withState } from "../model/edits";
import {
  hasFrame,
  isChecked,
  isImported,
  type Labels,
  readLabels,
  sameLabels,
  statesOf,
  writeLabels,
} from "../model/labels";
import { equivalent, type SlotKey, type Slots, splitKey } from "../model/state";
import { Utterance } from "../model/text";
import type { Vocabulary } from "../model/vocabulary";
import type { Note, Project, Work } from "./server";
import { Typing } from "./typing";

interface Snapshot {
  turns: Labels[];
  cursor: number;
}

const TURN: Focus = { kind: "turn" };
const NO_CANDIDATES = new Map<SlotKey, Option[]>();
/** After this long on a turn the person has begun to read it, and it must hold still. */
const SETTLING_MS = 700;
const ONE_UNDO_MS = 2000;
const RECENT_TURNS = 5;
const NEARBY_TURNS = 20;

export class Sheet {
  readonly turns = signal<Labels[]>([]);
  readonly states = computed(() => statesOf(this.turns.value));
  /** The current turn; one past the last is the line that submits. */
  readonly cursor = signal(0);
  readonly focus = signal<Focus>(TURN);
  readonly typed = signal("");
  readonly notes = signal<Note[]>([]);
  /** The later turns whose state the last fix reached. */
  readonly carried = signal<{ from: number; to: number; keys: SlotKey[] } | null>(null);
  readonly history = signal<{ past: Snapshot[]; future: Snapshot[] }>({ past: [], future: [] });
  /** Counts the person's changes, and apart from them those that can alter later suggestions. */
  readonly revision = signal(0);
  readonly fixes = signal(0);
  readonly seen = new Set<number>();
  /** The turn at which accepting them all last stopped, because it had not been on screen. */
  readonly firstUnseen = signal(-1);
  readonly typing: Typing;
  readonly utterances: Utterance[];
  readonly layers: Layer[];
  private arrived = performance.now();
  private lastTag = { tag: "", at: 0 };

  constructor(
    readonly work: Work,
    readonly project: Project,
    readonly vocabulary: Vocabulary,
  ) {
    const turns = readLabels(work.dialogue, work.suggestion, work.status === "submitted");
    this.turns.value = turns;
    this.notes.value = work.notes;
    this.typing = new Typing(project.slug, work.assignment);
    this.utterances = turns.map(({ source }) => new Utterance(source.text));
    for (const { frames } of turns) for (const frame of frames ?? []) vocabulary.learnFrame(frame);
    for (const { change } of turns) this.learnSlots(change?.keys() ?? []);
    const tracksState = !this.isSingle || vocabulary.slots.size > 0;
    this.layers = project.layers.filter((layer) => layer !== "state" || tracksState);
    this.cursor.value = this.unchecked()[0] ?? this.stops()[0] ?? this.end;
  }

  get end(): number {
    return this.utterances.length;
  }

  /** An utterance on its own, which is submitted as soon as it is accepted. */
  get isSingle(): boolean {
    return this.end === 1;
  }

  get current(): Labels | undefined {
    return this.turns.value[this.cursor.value];
  }

  /** Whether words are marked or letters typed, which accepting the turn would throw away. */
  get isLabelling(): boolean {
    return !!this.typed.value.trim() || this.focus.value.kind === "span";
  }

  /** Whether finished work has changes that count only once they are submitted. */
  get awaitsSubmit(): boolean {
    const { status, has_draft } = this.work;
    const changed = has_draft || this.revision.value > 0;
    return changed && (status === "submitted" || status === "visiting");
  }

  /** Whether a turn is most likely off screen. */
  isFar(index: number): boolean {
    return Math.abs(index - this.cursor.value) > NEARBY_TURNS;
  }

  isAnnotated(index: number): boolean {
    const speaker = this.work.dialogue.turns[index]?.speaker;
    const { speakers } = this.project;
    const hasLayer = speaker === "user" || this.layers.some((layer) => layer !== "state");
    return !!speaker && speakers.includes(speaker) && hasLayer;
  }

  /** The turns that the project annotates. */
  stops(): number[] {
    return [...this.utterances.keys()].filter((index) => this.isAnnotated(index));
  }

  unchecked(): number[] {
    return this.stops().filter((index) => !isChecked(this.turns.value[index] as Labels));
  }

  /** The turns that hold nothing but suggestions. */
  undecided(): number[] {
    return this.unchecked().filter((index) => !isImported(this.turns.value[index] as Labels));
  }

  context(index: number, candidates: Context["candidates"] = NO_CANDIDATES): Context {
    const turns = this.turns.value;
    const labels = turns[index] as Labels;
    const { layers } = this;
    return {
      vocabulary: this.vocabulary,
      utterance: this.utterances[index] as Utterance,
      earlier: this.utterances.slice(Math.max(index - RECENT_TURNS, 0), index).reverse(),
      labels,
      before: this.states.value[index] as Slots,
      after: this.states.value[index + 1] as Slots,
      previousDomain: turns.findLast(({ domain }, at) => at < index && domain)?.domain ?? null,
      editsFrames: layers.includes("frames"),
      editsState: layers.includes("state") && labels.source.speaker === "user",
      candidates,
    };
  }

  dialogue(): Dialogue {
    return writeLabels(this.work.dialogue, this.turns.peek(), this.layers);
  }

  goTo(index: number, focus: Focus = TURN): void {
    if (index !== this.cursor.value) this.arrived = performance.now();
    batch(() => {
      this.cursor.value = index;
      this.focus.value = focus;
      this.typed.value = "";
    });
  }

  /** To a turn, or the next one that is annotated. */
  goNear(index: number): void {
    this.goTo(this.stops().find((at) => at >= index) ?? this.end);
  }

  step(direction: number): void {
    const stops = [...this.stops(), this.end];
    const here = this.cursor.value;
    const next = direction > 0 ? stops.find((at) => at > here) : stops.findLast((at) => at < here);
    this.goTo(next ?? here);
  }

  /** Through the current turn's items, and past either end back to the turn itself. */
  stepItem(direction: number): void {
    const { labels, before } = this.context(this.cursor.value);
    const ring = [TURN, ...itemsOf(labels, before).map(({ focus }) => focus)];
    const here = Math.max(
      ring.findIndex((focus) => sameFocus(focus, this.focus.value)),
      0,
    );
    this.goTo(this.cursor.value, ring.at((here + direction) % ring.length));
  }

  doubts(): { index: number; focus: Focus }[] {
    return this.stops().flatMap((index) =>
      doubtsOf(this.turns.value[index] as Labels, this.states.value[index] as Slots).map(
        (focus) => ({ index, focus }),
      ),
    );
  }

  stepDoubt(direction: number): void {
    const doubts = direction > 0 ? this.doubts() : this.doubts().reverse();
    const cursor = this.cursor.value;
    const here = doubts.findIndex(
      ({ index, focus }) => index === cursor && sameFocus(focus, this.focus.value),
    );
    const ahead = doubts.find(({ index }) => (index - cursor) * direction >= 0);
    const next = (here < 0 ? ahead : doubts[here + 1]) ?? doubts[0];
    if (next) this.goTo(next.index, next.focus);
  }

  /** A turn that never came on screen is not checked, so the cursor goes to the first of those. */
  acceptSeen(): void {
    batch(() => {
      this.markAccepted(this.stops().filter((index) => this.seen.has(index)));
      this.firstUnseen.value = this.unchecked()[0] ?? -1;
      this.goTo(this.unchecked()[0] ?? this.end);
    });
  }

  markAccepted(indexes: number[]): void {
    const old = this.turns.value;
    const turns = old.map((labels, index) =>
      indexes.includes(index) && (!labels.accepted || labels.stale?.size)
        ? { ...labels, accepted: true, stale: undefined }
        : labels,
    );
    if (turns.some((labels, index) => labels !== old[index])) this.commit(turns);
  }

  edit(edit: Edit, focus: Focus = TURN): void {
    const { labels, before } = this.context(this.cursor.value);
    for (const frame of edit.add ?? []) this.vocabulary.learnFrame(frame);
    this.learnSlots(edit.set?.map(([key]) => key) ?? []);
    batch(() => {
      this.replaceCurrent(applyEdit(labels, before, edit));
      this.goTo(this.cursor.value, focus);
    });
  }

  /** All of the turn's frames at once, as the graph gives them. */
  setFrames(frames: Frame[]): void {
    const context = this.context(this.cursor.value);
    const old = context.labels.frames ?? [];
    const add = frames.filter((frame) => !hasFrame(old, frame));
    const edit = withState(context, { add, remove: old.filter((f) => !hasFrame(frames, f)) });
    batch(() => {
      this.replaceCurrent({ ...applyEdit(context.labels, context.before, edit), frames }, "graph");
      this.goTo(this.cursor.value);
    });
  }

  setGraph(graph: string): void {
    const labels = this.current;
    if (labels) this.replaceCurrent({ ...labels, graph: graph || null, edited: true }, "graph");
  }

  travel(direction: "undo" | "redo"): void {
    const { past, future } = this.history.value;
    const [from, onto] = direction === "undo" ? [past, future] : [future, past];
    const snapshot = from.at(-1);
    if (!snapshot) return;
    const rest = from.slice(0, -1);
    const grown = [...onto, { turns: this.turns.value, cursor: this.cursor.value }];
    batch(() => {
      this.history.value =
        direction === "undo" ? { past: rest, future: grown } : { past: grown, future: rest };
      this.turns.value = snapshot.turns;
      this.carried.value = null;
      this.goTo(snapshot.cursor);
      this.revision.value++;
    });
  }

  /** Takes fresh suggestions for the turns after `after` that nobody has touched or is reading. */
  refresh(dialogue: Dialogue, after: number): void {
    const fresh = readLabels(dialogue);
    const busy =
      performance.now() - this.arrived > SETTLING_MS ||
      this.typed.value ||
      this.focus.value.kind !== "turn";
    this.turns.value = this.turns.value.map((labels, index) => {
      const update = fresh[index];
      const held = index <= after || isChecked(labels) || (busy && index === this.cursor.value);
      if (held || update?.source.text !== labels.source.text || isChecked(update)) return labels;
      // Far ahead, a slightly different ranking is not worth drawing the turn again.
      return this.isFar(index) && sameLabels(labels, update) ? labels : update;
    });
  }

  private learnSlots(keys: Iterable<SlotKey>): void {
    for (const [domain, name] of [...keys].map(splitKey)) this.vocabulary.addSlot(domain, { name });
  }

  private replaceCurrent(labels: Labels, tag?: string): void {
    const index = this.cursor.value;
    const old = this.states.value[index + 1] as Slots;
    const turns = this.turns.value.with(index, labels);
    const now = statesOf(turns)[index + 1] as Slots;
    const keys = [...new Set([...old.keys(), ...now.keys()])].filter(
      (key) => !equivalent(old.get(key), now.get(key)),
    );
    let reach = index;
    for (const key of keys) {
      for (let at = index + 1; at < turns.length; at++) {
        const later = turns[at] as Labels;
        if (later.change?.has(key)) break;
        reach = Math.max(reach, at);
        turns[at] = flagCopies(later, key, old, now);
      }
    }
    batch(() => {
      this.commit(turns, tag && `${tag} ${index}`);
      this.carried.value = reach > index ? { from: index, to: reach, keys } : null;
      this.fixes.value++;
    });
  }

  /** Quick changes that share a tag, such as typing in the graph, undo as one. */
  private commit(turns: Labels[], tag = ""): void {
    const { past } = this.history.value;
    const merges =
      tag && tag === this.lastTag.tag && performance.now() - this.lastTag.at < ONE_UNDO_MS;
    this.lastTag = { tag, at: performance.now() };
    const snapshot = { turns: this.turns.value, cursor: this.cursor.value };
    batch(() => {
      this.history.value = { past: merges ? past : [...past, snapshot], future: [] };
      this.turns.value = turns;
      this.revision.value++;
    });
  }
}

/** Marks a checked turn's values that repeat the slot's old value without the turn saying it. */
function flagCopies(labels: Labels, from: SlotKey, old: Slots, now: Slots): Labels {
  if (!isChecked(labels) || !old.has(from)) return labels;
  const stale = new Map(labels.stale);
  for (const [key, value] of labels.change ?? []) {
    const said = labels.frames?.some((f) => f.start !== undefined && equivalent(f.value, value));
    const isCopy = stale.get(key)?.from === from || (!said && equivalent(value, old.get(from)));
    if (!isCopy) continue;
    if (equivalent(value, now.get(from))) stale.delete(key);
    else stale.set(key, { from, value: now.get(from) ?? null });
  }
  return stale.size || labels.stale?.size ? { ...labels, stale } : labels;
}
