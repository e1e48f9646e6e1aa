/** The dialogue state, flat, and the changes that it is the sum of. */
import type { State, Value } from "../../types";
import { fold } from "./text";

/** A domain and a slot in one string. */
export type SlotKey = string;
export type Slots = ReadonlyMap<SlotKey, Value>;
/** What one turn sets, with `null` for a slot that it removes. */
export type Change = ReadonlyMap<SlotKey, Value | null>;

export const DONTCARE = "dontcare";
export const REQUESTED = "?";

export const slotKey = (domain: string, slot: string): SlotKey => `${domain}\0${slot}`;
export const splitKey = (key: SlotKey) => key.split("\0") as [domain: string, slot: string];

export const spellings = (value: Value): string[] => (typeof value === "string" ? [value] : value);
export const preferred = (value: Value): string => spellings(value)[0] ?? "";

export function equivalent(first?: Value | null, second?: Value | null): boolean {
  if (first == null || second == null) return first == null && second == null;
  if (first === second) return true;
  const folded = spellings(first).map(fold);
  return spellings(second).some((text) => folded.includes(fold(text)));
}

export function flatten<Cell>(nested: Record<string, Record<string, Cell>> = {}) {
  return new Map(
    Object.entries(nested).flatMap(([domain, slots]) =>
      Object.entries(slots).map(([slot, cell]) => [slotKey(domain, slot), cell] as const),
    ),
  );
}

export function nest(slots: Slots): State {
  // Without a prototype, a domain or slot may have any name.
  const state: State = Object.create(null);
  for (const [key, value] of slots) {
    const [domain, slot] = splitKey(key);
    state[domain] = Object.assign(state[domain] ?? Object.create(null), { [slot]: value });
  }
  return state;
}

/** Exact, so that a value's list of spellings is stored as it came. */
export function difference(before: Slots, after: Slots): Change {
  const change = new Map<SlotKey, Value | null>();
  for (const [key, value] of after) {
    const old = before.get(key);
    if (old !== value && JSON.stringify(old) !== JSON.stringify(value)) change.set(key, value);
  }
  for (const key of before.keys()) if (!after.has(key)) change.set(key, null);
  return change;
}

export function applyChange(state: Slots, change: Change | null): Slots {
  if (!change?.size) return state;
  const result = new Map(state);
  for (const [key, value] of change) {
    if (value === null) result.delete(key);
    else result.set(key, value);
  }
  return result;
}

/** The part of a change that alters anything. An earlier fix can make the rest redundant. */
export const effective = (before: Slots, change: Change | null): [SlotKey, Value | null][] =>
  [...(change ?? [])].filter(([key, value]) => !equivalent(before.get(key), value));
