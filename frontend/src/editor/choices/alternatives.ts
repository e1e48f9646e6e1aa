/** The likeliest fixes for a turn, which the digits pick before anything is typed. */
import { frameScore } from "../model/doubt";
import {
  addFrame,
  type Context,
  moveDomain,
  rankedSlots,
  removeFrame,
  stateOf,
} from "../model/edits";
import { hasFrame } from "../model/labels";
import { effective, equivalent } from "../model/state";
import { best, type Choice, frameChoice, slotChoice } from "./choice";

const WORTH_SHOWING = 0.02;

function frameFixes(context: Context): Choice[] {
  const { labels } = context;
  const { frames: offered, ranking } = labels.suggested;
  const additions = (ranking.frames ?? []).map(({ frame, score }) => {
    const rejected = hasFrame(offered, frame);
    return frameChoice(frame, addFrame(context, frame), rejected ? WORTH_SHOWING : score, score);
  });
  const removals = (labels.frames ?? [])
    .filter((frame) => hasFrame(offered, frame))
    .map((frame) => {
      const score = 1 - (frameScore(labels, frame) ?? 1);
      return {
        edit: removeFrame(context, frame),
        alone: { remove: [frame] },
        weight: score,
        score,
      };
    });
  return [...additions, ...removals];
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
      .map(([to, weight]) => ({ edit: moveDomain(context, from, to), weight })),
  );
}

function stateFixes(context: Context): Choice[] {
  const { labels, before, after } = context;
  const choices: Choice[] = [];
  for (const [key, options] of rankedSlots(labels)) {
    for (const { value, score, source } of options) {
      if (score < WORTH_SHOWING || equivalent(after.get(key), value)) continue;
      const choice = slotChoice(context, key, value, { weight: score, score, source });
      choices.push(choice, { ...choice, edit: { set: [[key, value]] }, weight: score * 0.5 });
    }
  }
  for (const [key, { from, value }] of labels.stale ?? []) {
    const source = `slot:${from.replace("\0", ".")}`;
    choices.push(slotChoice(context, key, value, { weight: 2, source }));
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
  return best(choices.filter(({ weight }) => weight >= WORTH_SHOWING));
}
