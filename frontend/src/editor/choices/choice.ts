import { gettext, interpolate } from "../../i18n";
import type { Frame, Value } from "../../types";
import type { Focus } from "../model/doubt";
import { type Context, type Edit, editKey, isEmpty, moveDomain, setSlot } from "../model/edits";
import { type SlotKey, splitKey } from "../model/state";

/** One line of the list under a turn. */
export interface Choice {
  edit: Edit;
  /** The decision without its consequences, which Shift picks. */
  alone?: Edit;
  /** The slot that the decision is about, when it is about the state. */
  slot?: [SlotKey, Value | null];
  /** Orders the list. */
  weight: number;
  /** The model's confidence, where it gave one. */
  score?: number;
  /** Where its value came from. */
  sources?: string[];
  /** What is there already, shown so that a dropdown is complete. */
  current?: boolean;
  /** Says in a few words how it differs from a choice that looks much the same. */
  remark?: string;
  /** It adds a name to the schema. */
  novel?: boolean;
  /** It changes nothing, and leads to another list. */
  opens?: { title: string; focus: Focus };
}

export const MOST_CHOICES = 9;
export const MOST_IN_FULL = 200;

/** The source of a value that is another slot's, as the server writes it. */
export const copyOf = (key: SlotKey): string => `slot:${splitKey(key).join(".")}`;

export const frameChoice = (frame: Frame, edit: Edit, weight: number, score?: number): Choice => ({
  edit,
  alone: { add: [frame] },
  weight,
  score,
});

export function slotChoice(
  context: Context,
  key: SlotKey,
  value: Value | null,
  { source, ...rest }: Pick<Choice, "weight" | "score" | "sources" | "novel"> & { source?: string },
): Choice {
  const edit = setSlot(context, key, value);
  const sources = source ? [source] : [];
  return { edit, alone: { set: [[key, value]] }, slot: [key, value], sources, ...rest };
}

export const domainChoice = (
  context: Context,
  from: string,
  to: string,
  weight: number,
): Choice => ({
  edit: moveDomain(context, from, to),
  weight,
  remark: interpolate(gettext("%(to)s, not %(from)s"), { from, to }),
});

/** The same value for the slot, with the frames left as they are. */
export const stateOnly = (choice: Choice, share: number): Choice => ({
  ...choice,
  edit: choice.alone ?? choice.edit,
  weight: choice.weight * share,
  score: choice.score && choice.score * share,
  remark: gettext("state only"),
});

/** The heaviest of those that do anything, each effect once. */
export function best(choices: Choice[], most = MOST_CHOICES): Choice[] {
  const unique = new Map<string, Choice>();
  for (const choice of choices.toSorted((a, b) => b.weight - a.weight)) {
    if (unique.size === most) break;
    if (isEmpty(choice.edit) && !choice.current && !choice.opens) continue;
    const key = choice.opens?.title ?? editKey(choice.edit);
    if (!unique.has(key)) unique.set(key, choice);
  }
  return [...unique.values()];
}
