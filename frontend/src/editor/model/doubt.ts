/** The items of a turn, in the order shown, with how sure the model was of each. */
import type { Frame, Value } from "../../types";
import { frameKey, hasFrame, isImported, type Labels } from "./labels";
import { effective, equivalent, type SlotKey, type Slots, splitKey } from "./state";
import type { Span } from "./text";

/** What the keys and the list of choices act on, within the current turn. */
export type Focus = (
  | { kind: "turn" }
  | { kind: "browse"; path: Frame }
  | { kind: "frame"; frame: Frame }
  | { kind: "intent"; intent: string }
  | { kind: "slot"; key: SlotKey; inPanel?: boolean }
  | { kind: "domain" }
  | { kind: "span"; span: Span }
) & { /** The list is not cut short. */ inFull?: boolean };

export interface Item {
  focus: Focus;
  /** The person chose it, or accepted its turn. */
  decided: boolean;
  doubtful: boolean;
  score?: number;
}

const SURE = 0.7;

export function sameFocus(first: Focus, second: Focus): boolean {
  if (first.kind === "frame") return second.kind === "frame" && first.frame === second.frame;
  if (first.kind === "slot") return second.kind === "slot" && first.key === second.key;
  return first.kind === second.kind;
}

export function frameScore({ suggested }: Labels, frame: Frame): number | undefined {
  const key = frameKey(frame);
  return suggested.ranking.frames?.find((ranked) => frameKey(ranked.frame) === key)?.score;
}

function item(labels: Labels, focus: Focus, offered: boolean, score?: number): Item {
  const decided = labels.accepted || !offered || isImported(labels);
  return { focus, decided, score, doubtful: !decided && (score ?? 1) < SURE };
}

export const frameItem = (labels: Labels, frame: Frame): Item =>
  item(
    labels,
    { kind: "frame", frame },
    hasFrame(labels.suggested.frames, frame),
    frameScore(labels, frame),
  );

export function slotItem(labels: Labels, key: SlotKey, value: Value | null): Item {
  const { change, ranking } = labels.suggested;
  const [domain, slot] = splitKey(key);
  const option = ranking.state?.[domain]?.[slot]?.find((ranked) => equivalent(ranked.value, value));
  const offered = change.has(key) && equivalent(change.get(key), value);
  const found = item(labels, { kind: "slot", key }, offered, option?.score);
  return labels.stale?.has(key) ? { ...found, doubtful: true } : found;
}

export function domainItem(labels: Labels): Item {
  const { domain, ranking } = labels.suggested;
  const score = ranking.domain?.find(({ value }) => value === labels.domain)?.score;
  return item(labels, { kind: "domain" }, domain === labels.domain, score);
}

/** Frames by intent, each group in the order of the text. */
export function frameGroups(labels: Labels): Frame[][] {
  const groups = new Map<string, Frame[]>();
  const place = (frame: Frame) => frame.start ?? Number.MAX_SAFE_INTEGER;
  for (const frame of (labels.frames ?? []).toSorted((a, b) => place(a) - place(b))) {
    const name = `${frame.intent}\0${frame.domain}`;
    groups.set(name, [...(groups.get(name) ?? []), frame]);
  }
  return [...groups.values()];
}

export function itemsOf(labels: Labels, before: Slots): Item[] {
  return [
    ...frameGroups(labels).flatMap((group) => group.map((frame) => frameItem(labels, frame))),
    ...effective(before, labels.change).map(([key, value]) => slotItem(labels, key, value)),
  ];
}

/** The doubtful items, or the turn as a whole when what it may lack is the doubt. */
export function doubtsOf(labels: Labels, before: Slots): Focus[] {
  const doubts = itemsOf(labels, before).filter(({ doubtful }) => doubtful);
  if (doubts.length) return doubts.map(({ focus }) => focus);
  const unsure = !labels.accepted && !labels.edited && (labels.source.confidence ?? 1) < 0.5;
  return unsure ? [{ kind: "turn" }] : [];
}
