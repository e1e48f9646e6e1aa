/** Adding a frame with no typing: an intent, then one of its slots, then a value. */
import type { Frame } from "../../types";
import { addFrame, type Context, optionsFor } from "../model/edits";
import { DONTCARE, REQUESTED } from "../model/state";
import { best, type Choice, frameChoice, MOST_IN_FULL } from "./choice";
import { labelWeights } from "./search";

const adding = (context: Context, frame: Frame, weight: number): Choice =>
  frameChoice(frame, addFrame(context, frame, frame.slot ? undefined : []), weight);

const opening = (path: Frame, title: string, weight: number): Choice => ({
  edit: {},
  opens: { title, focus: { kind: "browse", path } },
  weight,
});

function intents(context: Context): Choice[] {
  const weightOf = labelWeights(context);
  return [...context.vocabulary.intents.values()].map(({ name: intent, slots }) =>
    slots?.length
      ? opening({ intent }, intent, weightOf({ intent }))
      : adding(context, { intent }, weightOf({ intent })),
  );
}

function slots(context: Context, path: Frame): Choice[] {
  const { vocabulary } = context;
  const weightOf = labelWeights(context);
  const labels = vocabulary.frameLabels().filter(({ frame }) => frame.intent === path.intent);
  return [
    adding(context, path, Number.MAX_VALUE),
    ...labels.map(({ frame }) =>
      vocabulary.asks(frame)
        ? adding(context, { ...frame, value: REQUESTED }, weightOf(frame))
        : opening(frame, [frame.domain, frame.slot].join(" "), weightOf(frame)),
    ),
  ];
}

function values(context: Context, label: Frame): Choice[] {
  const slot = context.vocabulary.stateSlot(label);
  const said = context.vocabulary
    .mentions(context.utterance)
    .filter(({ key }) => key === slot?.key)
    .map(({ value, start, end }) => ({ ...label, value, start, end }));
  const implied = [
    ...(slot ? optionsFor(context, slot.key) : []).flatMap(({ value }) => value ?? []),
    DONTCARE,
    REQUESTED,
    ...(slot?.values ?? []).slice(0, MOST_IN_FULL).map(({ value }) => value),
  ].map((value) => ({ ...label, value }));
  return [...said, ...implied].map((frame) => adding(context, frame, 0));
}

export function browse(context: Context, path: Frame): Choice[] {
  const level = path.slot ? values : path.intent ? slots : intents;
  return best(level(context, path), MOST_IN_FULL);
}
