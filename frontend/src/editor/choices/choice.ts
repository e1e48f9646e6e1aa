import type { Frame, Value } from "../../types";
import type { Focus } from "../model/doubt";
import { type Context, type Edit, editKey, isEmpty, setSlot } from "../model/edits";
import type { SlotKey } from "../model/state";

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
  source?: string;
  /** What is there already, shown so that a dropdown is complete. */
  current?: boolean;
  /** It adds a name to the schema. */
  novel?: boolean;
  /** It changes nothing, and leads to another list. */
  opens?: { title: string; focus: Focus };
}

export const MOST_CHOICES = 9;
export const MOST_IN_FULL = 200;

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
  rest: Pick<Choice, "weight" | "score" | "source" | "novel">,
): Choice {
  const edit = setSlot(context, key, value);
  return { edit, alone: { set: [[key, value]] }, slot: [key, value], ...rest };
}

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
