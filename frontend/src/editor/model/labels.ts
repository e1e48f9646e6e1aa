/** A dialogue as the editor holds it: immutable labels for each turn, the state as changes. */
import type { Dialogue, Frame, Layer, Ranking, Turn, Value } from "../../types";
import {
  applyChange,
  type Change,
  difference,
  equivalent,
  flatten,
  nest,
  type SlotKey,
  type Slots,
} from "./state";
import { fold, type Span } from "./text";

export interface Labels {
  /** The turn as it came, which carries the fields that the editor leaves alone. */
  source: Turn;
  frames: Frame[] | null;
  change: Change | null;
  domain: string | null;
  graph: string | null;
  /** What the machine offered, kept to tell it from the person's own decisions. */
  suggested: {
    frames: Frame[];
    change: Change;
    domain: string | null;
    graph?: string;
    ranking: Ranking;
  };
  accepted: boolean;
  edited: boolean;
  /** Confirmed slots that copied a value which has since been fixed, with what it became. */
  stale?: ReadonlyMap<SlotKey, { from: SlotKey; value: Value | null }>;
}

export const isChecked = (labels: Labels): boolean => labels.accepted || labels.edited;

/** Labels that came as correct from a file, which count whether or not anybody checks them. */
export const isImported = ({ source }: Labels): boolean =>
  source.origin === "imported" || source.origin === "synthetic";

export const spanOf = ({ start, end }: Frame): Span | undefined =>
  start === undefined || end === undefined ? undefined : { start, end };

const frameKeys = new WeakMap<Frame, string>();

export function frameKey(frame: Frame): string {
  const { intent, slot, value = "", start, end, domain } = frame;
  const key = frameKeys.get(frame) ?? [intent, slot, fold(value), start, end, domain].join("\0");
  frameKeys.set(frame, key);
  return key;
}

export const hasFrame = (frames: Frame[] | null, frame: Frame): boolean => {
  const key = frameKey(frame);
  return !!frames?.some((other) => frameKey(other) === key);
};

export function sameLabels(first: Labels, second: Labels): boolean {
  const [one, other] = [first, second].map(({ frames, change, domain, graph }) =>
    JSON.stringify([frames, change && [...change], domain, graph]),
  );
  return one === other;
}

function changesOf(turns: Turn[]): (Change | null)[] {
  let state: Slots = new Map();
  return turns.map((turn) => {
    if (!turn.state) return null;
    const before = state;
    state = flatten(turn.state);
    return difference(before, state);
  });
}

/** The state before each turn, and last the state after them all. */
export function statesOf(turns: Labels[]): Slots[] {
  let state: Slots = new Map();
  return [state, ...turns.map(({ change }) => (state = applyChange(state, change)))];
}

function departs({ frames, change, graph, suggested }: Labels): boolean {
  const keys = new Set([...(change?.keys() ?? []), ...suggested.change.keys()]);
  return (
    graph !== (suggested.graph ?? null) ||
    (frames ?? []).length !== suggested.frames.length ||
    suggested.frames.some((frame) => !hasFrame(frames, frame)) ||
    [...keys].some((key) => !equivalent(change?.get(key), suggested.change.get(key)))
  );
}

export function readLabels(dialogue: Dialogue, suggestion = dialogue, submitted = false): Labels[] {
  const changes = changesOf(dialogue.turns);
  const offeredChanges = changesOf(suggestion.turns);
  return dialogue.turns.map((turn, index) => {
    const offered = suggestion.turns[index]?.text === turn.text ? suggestion.turns[index] : turn;
    const accepted = turn.checked ?? (submitted && turn.origin !== "machine");
    const labels: Labels = {
      source: turn,
      frames: turn.frames ?? null,
      change: changes[index] ?? null,
      domain: turn.domain ?? null,
      graph: turn.graph ?? null,
      suggested: {
        frames: (accepted ? offered : turn).frames ?? [],
        change: (accepted ? offeredChanges : changes)[index] ?? new Map(),
        domain: (accepted ? offered : turn).domain ?? null,
        graph: (accepted ? offered : turn).graph,
        ranking: turn.ranking ?? offered.ranking ?? {},
      },
      accepted,
      edited: false,
    };
    return { ...labels, edited: accepted && departs(labels) };
  });
}

/** In the native format. A checked turn says "nothing there" in each layer that it leaves empty. */
export function writeLabels(dialogue: Dialogue, turns: Labels[], layers: Layer[]): Dialogue {
  const states = statesOf(turns);
  return {
    ...dialogue,
    turns: turns.map((labels, index) => {
      const checked = isChecked(labels);
      const decided = (layer: Layer) => checked && layers.includes(layer);
      const hasState = labels.change || (decided("state") && labels.source.speaker === "user");
      return {
        ...labels.source,
        frames: labels.frames ?? (decided("frames") ? [] : undefined),
        state: hasState ? nest(states[index + 1] as Slots) : undefined,
        domain: labels.domain ?? undefined,
        graph: labels.graph ?? undefined,
        ranking: undefined,
        checked,
      };
    }),
  };
}

/** Equal for two copies of a dialogue in which a person has decided the same things. */
export function fingerprint({ turns }: Dialogue): string {
  const decisions = turns.map(
    (turn) =>
      (turn.checked ?? turn.origin !== "machine") && [
        (turn.frames ?? []).map(frameKey),
        [...flatten(turn.state)].sort(),
        turn.domain,
        turn.graph,
      ],
  );
  const text = JSON.stringify(decisions);
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return `${text.length}:${hash}`;
}
