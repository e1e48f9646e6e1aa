/**
 * An edit is everything that one decision changes in a turn.
 *
 * The functions here complete a decision so that nothing is said twice: a frame brings its state
 * change, a value brings its frame, and either displaces the suggestion that it contradicts.
 */
import type { Frame, Option, Value } from "../../types";
import { frameKey, hasFrame, type Labels, spanOf } from "./labels";
import {
  DONTCARE,
  effective,
  equivalent,
  flatten,
  preferred,
  REQUESTED,
  type SlotKey,
  type Slots,
  splitKey,
} from "./state";
import { fold, nameKey, overlap, type Span, sameSpan, type Utterance } from "./text";
import type { Vocabulary } from "./vocabulary";

export interface Edit {
  add?: Frame[];
  remove?: Frame[];
  /** Each slot's value after the turn. */
  set?: [SlotKey, Value | null][];
  domain?: string | null;
}

/** One turn with all that is known around it. */
export interface Context {
  vocabulary: Vocabulary;
  utterance: Utterance;
  /** The last few turns before it, the latest first. */
  earlier: Utterance[];
  labels: Labels;
  before: Slots;
  after: Slots;
  previousDomain: string | null;
  editsFrames: boolean;
  editsState: boolean;
  /** The server's candidates for each slot, once they have arrived. */
  candidates: ReadonlyMap<SlotKey, Option[]>;
}

export const editKey = ({ add = [], remove = [], set = [], domain }: Edit): string =>
  JSON.stringify([
    add.map(frameKey).sort(),
    remove.map(frameKey).sort(),
    set.map(([key, value]) => `${key}\0${value && fold(preferred(value))}`).sort(),
    add.length + remove.length + set.length ? "" : domain,
  ]);

export const isEmpty = ({ add, remove, set, domain }: Edit): boolean =>
  !add?.length && !remove?.length && !set?.length && domain === undefined;

export function applyEdit(labels: Labels, before: Slots, edit: Edit): Labels {
  const { add = [], remove = [], set = [] } = edit;
  const result = { ...labels, edited: true };
  if (add.length || remove.length) {
    // A new frame takes the place of the one that it replaces.
    const waiting = [...add];
    const kept = (labels.frames ?? []).flatMap((frame) =>
      remove.includes(frame) ? waiting.splice(0, 1) : [frame],
    );
    result.frames = [...kept, ...waiting];
  }
  if (set.length) {
    const change = new Map(labels.change);
    const stale = new Map(labels.stale);
    for (const [key, value] of set) {
      stale.delete(key);
      if (equivalent(before.get(key), value)) change.delete(key);
      else change.set(key, value);
    }
    Object.assign(result, { change, stale });
  }
  if (edit.domain !== undefined) result.domain = edit.domain;
  return result;
}

/** The model's options for a slot, then the server's other candidates. */
export function optionsFor(context: Context, key: SlotKey): Option[] {
  const [domain, slot] = splitKey(key);
  const ranked = context.labels.suggested.ranking.state?.[domain]?.[slot] ?? [];
  const others = (context.candidates.get(key) ?? []).filter(
    (option) => !ranked.some(({ value }) => equivalent(value, option.value)),
  );
  return [...ranked, ...others];
}

/** Whether a slot has a list or a form of values, and nothing but the person offers this one. */
export function isOutsideList(context: Context, key: SlotKey, value: Value | null): boolean {
  const { vocabulary, utterance, earlier, labels } = context;
  const slot = vocabulary.slots.get(key);
  if (!slot || value === null || vocabulary.isListed(key, preferred(value))) return false;
  if (slot.slot.type === "number") return !/\d/.test(preferred(value)) && slot.numeric > 0.9;
  if (!slot.values.length) return false;
  if (slot.slot.type === "categorical" || slot.slot.type === "boolean") return true;
  // The conversation's candidates include whatever has just been labelled.
  const said = [utterance, ...earlier].some(({ text }) =>
    fold(text).includes(fold(preferred(value))),
  );
  const offered = optionsFor(context, key).some(
    (option) => equivalent(option.value, value) && option.source !== "conversation",
  );
  return !said && !offered && !equivalent(labels.suggested.change.get(key), value);
}

export const rankedSlots = (labels: Labels) => flatten(labels.suggested.ranking.state);

/** The slot that a frame sets, and the value in that slot's own spelling. */
export function stateOf(context: Context, frame: Frame): [SlotKey, string] | undefined {
  const { vocabulary, utterance } = context;
  const key = vocabulary.stateSlot(frame)?.key;
  const said = frame.canonical ?? frame.value;
  if (!context.editsState || !key || !said || said === REQUESTED) return undefined;
  if (!vocabulary.informs(frame)) return undefined;
  if (nameKey(said).replace("'", "") === "dontcare") return [key, DONTCARE];
  const mention = vocabulary
    .mentions(utterance)
    .filter((found) => equivalent(utterance.slice(found), said))
    .find((found) => found.key === key && sameSpan(found, frame));
  return [key, vocabulary.spelling(key, said) ?? mention?.value ?? said];
}

/** Adds what an edit of the frames means for the state and the active domain. */
export function withState(context: Context, edit: Edit): Edit {
  if (!context.editsState) return edit;
  const { labels, before, after, vocabulary } = context;
  const { add = [], remove = [] } = edit;
  const kept = (labels.frames ?? []).filter((frame) => !remove.includes(frame));
  const set = new Map<SlotKey, Value | null>();
  for (const frame of remove) {
    const [key] = stateOf(context, frame) ?? [];
    if (key && !kept.some((other) => stateOf(context, other)?.[0] === key)) {
      set.set(key, before.get(key) ?? null);
    }
  }
  for (const frame of add) {
    const [key, value] = stateOf(context, frame) ?? [];
    if (!key || !value) continue;
    // A frame that only moves keeps the normalised value that it had in the state.
    const origin = remove.find((old) => equivalent(old.value, frame.value));
    const carried = origin && labels.change?.get(stateOf(context, origin)?.[0] ?? "");
    set.set(key, carried ?? value);
  }
  for (const [key, value] of edit.set ?? []) set.set(key, value);
  const domains = [...add, ...kept]
    .map((frame) => vocabulary.domainOf(frame) ?? "")
    .filter((domain) => vocabulary.domains.has(domain));
  const domain = domains.includes(labels.domain ?? "") ? undefined : domains[0];
  return { domain, ...edit, set: effective(after, set) };
}

/** Suggested frames that can hardly be right if this one is. A person's own are never rivals. */
function rivals({ labels }: Context, frame: Frame): Frame[] {
  const span = spanOf(frame);
  return (labels.frames ?? []).filter((other) => {
    if (other.intent === frame.intent && !other.slot && frame.slot) return true;
    if (labels.accepted || !hasFrame(labels.suggested.frames, other)) return false;
    const otherSpan = spanOf(other);
    const repeats = other.slot === frame.slot && equivalent(other.value, frame.value);
    if (span && otherSpan)
      return overlap(span, otherSpan) || (repeats && other.intent === frame.intent);
    if (other.slot !== frame.slot) return !frame.slot && other.intent === frame.intent;
    return other.intent === frame.intent || equivalent(other.value, frame.value);
  });
}

export function addFrame(context: Context, frame: Frame, remove = rivals(context, frame)): Edit {
  if (hasFrame(context.labels.frames, frame)) return {};
  return withState(context, { add: [frame], remove });
}

export const removeFrame = (context: Context, frame: Frame): Edit =>
  withState(context, { remove: [frame] });

/** Where a value is said, preferring an occurrence that no other frame has taken. */
export function findValue(context: Context, key: SlotKey, value: string): Span | undefined {
  const { utterance, vocabulary, labels } = context;
  const places: Span[] = vocabulary
    .mentions(utterance)
    .filter((mention) => mention.key === key && equivalent(mention.value, value));
  const size = [...value].length;
  for (const { start } of places.length ? [] : utterance.tokens) {
    const place = { start, end: start + size };
    if (fold(utterance.slice(place)) === fold(value) && sameSpan(utterance.snap(place), place)) {
      places.push(place);
    }
  }
  const taken = (labels.frames ?? [])
    .filter((frame) => vocabulary.stateSlot(frame)?.key !== key)
    .flatMap((frame) => spanOf(frame) ?? []);
  const place = places.find((span) => !taken.some((other) => overlap(span, other)));
  return place && { start: place.start, end: place.end };
}

function frameFor(context: Context, key: SlotKey, value: string): Frame | undefined {
  const { vocabulary, labels } = context;
  const ranked = labels.suggested.ranking.frames?.find(({ frame }) => {
    const [slot, said] = stateOf(context, frame) ?? [];
    return slot === key && equivalent(said, value);
  });
  if (ranked) return ranked.frame;
  const label = vocabulary.informer(key);
  if (!label) return undefined;
  if (value === DONTCARE || vocabulary.slots.get(key)?.slot.type === "boolean") {
    return { ...label, value };
  }
  const span = findValue(context, key, value);
  return span && { ...label, value, ...span };
}

export function setSlot(context: Context, key: SlotKey, value: Value | null): Edit {
  const { labels, before, after } = context;
  if (equivalent(after.get(key), value)) return {};
  const edit: Edit = { set: [[key, value]] };
  if (!context.editsFrames) return edit;
  const linked = (labels.frames ?? []).filter((frame) => stateOf(context, frame)?.[0] === key);
  const says = (wanted?: Value | null) => (frame: Frame) =>
    equivalent(stateOf(context, frame)?.[1], wanted);
  if (linked.some(says(value))) return edit;
  const isNew = value !== null && !equivalent(before.get(key), value);
  const frame = isNew ? frameFor(context, key, preferred(value)) : undefined;
  // A new value that the turn doesn't say is a better spelling for the frame that is there.
  const remove = frame || !isNew ? linked.filter(says(after.get(key))) : [];
  if (!frame) return { ...edit, remove };
  const displaced = new Set([...remove, ...rivals(context, frame)]);
  return withState(context, { ...edit, add: [frame], remove: [...displaced] });
}

/** Moves all that the turn says about one domain, frames and state alike, to another. */
export function moveDomain(context: Context, from: string, to: string): Edit {
  const { labels, vocabulary, before } = context;
  const remove = (labels.frames ?? []).filter((frame) => vocabulary.domainOf(frame) === from);
  const add = remove
    .flatMap((frame) => vocabulary.inDomain(frame, to) ?? [])
    .filter((frame) => !hasFrame(labels.frames, frame))
    .filter((frame) => !frame.slot || vocabulary.intentOf(frame)?.slots?.includes(frame.slot));
  if (from === to || !add.length) return {};
  const set = effective(before, labels.change)
    .filter(([key]) => splitKey(key)[0] === from)
    .map(([key]): [SlotKey, Value | null] => [key, before.get(key) ?? null]);
  return withState(context, { add, remove, set });
}

/** The same frame over other words. A value that was its text follows the text. */
export function respan({ utterance }: Context, frame: Frame, span: Span): Frame {
  const old = spanOf(frame);
  if (old && !equivalent(frame.value, utterance.slice(old))) return { ...frame, ...span };
  return { ...frame, ...span, value: utterance.slice(span), canonical: undefined };
}
