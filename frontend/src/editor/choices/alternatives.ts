/** The likeliest fixes for a turn, which the digits pick before anything is typed. */
import { gettext } from "../../i18n";
import { frameScore } from "../model/doubt";
import { addFrame, type Context, rankedSlots, removeFrame, stateOf } from "../model/edits";
import { hasFrame } from "../model/labels";
import { effective, equivalent, preferred } from "../model/state";
import {
  best,
  type Choice,
  copyOf,
  domainChoice,
  frameChoice,
  slotChoice,
  stateOnly,
} from "./choice";

const WORTH_SHOWING = 0.02;
/** They are under every turn, so there are few enough to take in at a glance. */
const MOST_FIXES = 5;

/**
 * A fix of the frames as up to two choices: with its state change, as far as the model expects that
 * too, and without it.
 */
function withAndWithoutState(context: Context, choice: Choice): Choice[] {
  const { add, remove, set = [] } = choice.edit;
  if (!set.length) return [choice];
  const ranked = rankedSlots(context.labels);
  const chances = set.map(
    ([key, value]) =>
      ranked.get(key)?.find((option) => equivalent(option.value, value))?.score ?? 0,
  );
  const both = Math.min(choice.weight, Math.max(Math.min(...chances), choice.weight / 4));
  const share = (weight: number) => ({ weight, score: choice.score && weight });
  return [
    { ...choice, ...share(both) },
    {
      ...choice,
      ...share(choice.weight - both),
      edit: { add, remove },
      remark: gettext("frame only"),
    },
  ];
}

function frameFixes(context: Context): Choice[] {
  const { labels, after } = context;
  const { frames: offered, ranking } = labels.suggested;
  const additions = (ranking.frames ?? []).map(({ frame, score }) =>
    hasFrame(offered, frame)
      ? frameChoice(frame, addFrame(context, frame), WORTH_SHOWING)
      : frameChoice(frame, addFrame(context, frame), score, score),
  );
  const untouched = (labels.frames ?? []).filter((frame) => hasFrame(offered, frame));
  const removals = untouched.map((frame) => {
    const score = 1 - (frameScore(labels, frame) ?? 1);
    return { edit: removeFrame(context, frame), alone: { remove: [frame] }, weight: score, score };
  });
  // A frame that contradicts the state may take the state's value.
  const agreements = untouched.flatMap((old) => {
    const [key = "", said] = stateOf(context, old) ?? [];
    const held = after.get(key);
    if (!held || equivalent(held, said)) return [];
    const frame = { ...old, value: preferred(held), canonical: undefined };
    return [{ edit: { add: [frame], remove: [old] }, weight: 0.2 }];
  });
  return [...additions, ...removals, ...agreements].flatMap((choice) =>
    withAndWithoutState(context, choice),
  );
}

function domainFixes(context: Context): Choice[] {
  const { labels, vocabulary, previousDomain } = context;
  const { ranking } = labels.suggested;
  const likely = new Map<string, number>();
  const consider = (domain: string | null | undefined, score: number) => {
    if (domain) likely.set(domain, Math.max(score, likely.get(domain) ?? 0));
  };
  consider(previousDomain, 0.05);
  for (const { value, score } of ranking.domain ?? []) consider(value, score);
  for (const { frame, score } of ranking.frames ?? []) consider(vocabulary.domainOf(frame), score);
  const present = new Set((labels.frames ?? []).flatMap((f) => vocabulary.domainOf(f) ?? []));
  return [...present].flatMap((from) =>
    [...likely]
      .filter(([to]) => !present.has(to) && !labels.edited)
      .map(([to, weight]) => domainChoice(context, from, to, weight)),
  );
}

function stateFixes(context: Context): Choice[] {
  const { labels, before, after } = context;
  const choices: Choice[] = [];
  for (const [key, options] of rankedSlots(labels)) {
    for (const { value, score, source } of options) {
      if (score < WORTH_SHOWING || equivalent(after.get(key), value)) continue;
      const choice = slotChoice(context, key, value, { weight: score, score, source });
      choices.push(choice, stateOnly(choice, 0.5));
    }
  }
  for (const [key, { from, value }] of labels.stale ?? []) {
    choices.push(slotChoice(context, key, value, { weight: 2, source: copyOf(from) }));
  }
  const changed = new Map(effective(before, labels.change));
  for (const frame of labels.frames ?? []) {
    const [key, value] = stateOf(context, frame) ?? [];
    if (!key || !value) continue;
    const weight = changed.has(key) ? 0.03 : 0.1;
    choices.push(slotChoice(context, key, value, { weight, source: "conversation" }));
  }
  return choices;
}

export function alternatives(context: Context): Choice[] {
  const choices = [
    ...(context.editsFrames ? [...frameFixes(context), ...domainFixes(context)] : []),
    ...(context.editsState ? stateFixes(context) : []),
  ];
  return best(
    choices.filter(({ weight }) => weight >= WORTH_SHOWING),
    MOST_FIXES,
  );
}
