/**
 * Finds frames and slot values from a few typed letters.
 *
 * A hit's weight is how likely its label is in this turn, times how well the value suits that
 * label, times how well the letters fit.
 */
import type { Frame } from "../../types";
import { type Context, optionsFor } from "../model/edits";
import { frameKey, spanOf } from "../model/labels";
import { DONTCARE, equivalent, preferred, REQUESTED, type SlotKey, splitKey } from "../model/state";
import { nameWords, overlap, type Span, sameSpan, words } from "../model/text";
import type { FrameLabel, StateSlot } from "../model/vocabulary";
import { copyOf } from "./choice";
import { answers, type Phrase, type Query } from "./query";

interface Filler {
  value: string | null;
  words: string[];
  weight: number;
  span?: Span;
  anchored?: boolean;
  /** The words of a value that differs from its span's, which may be typed too. */
  meaning?: string[];
  source?: string;
  score?: number;
}

export interface FrameHit {
  frame: Frame;
  weight: number;
}

export type SlotHit = Filler & { key: SlotKey };

const MOST_VALUES = 12;
const SHORTLIST = 30;

const filler = (value: string, weight: number, rest?: Partial<Filler>): Filler => ({
  value,
  words: words(value),
  weight,
  ...rest,
});

const shortlist = <Hit extends { weight: number }>(hits: Hit[], most = SHORTLIST): Hit[] =>
  hits
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, most);

/** How likely the turn is to be about each domain. */
function domainWeights({ labels, vocabulary, previousDomain }: Context) {
  const weights = new Map<string | null | undefined, number>([[previousDomain, 0.5]]);
  const raise = (domain: string | null | undefined, weight: number) =>
    weights.set(domain, Math.max(weight, weights.get(domain) ?? 0));
  for (const { value, score } of labels.suggested.ranking.domain ?? []) raise(value, 0.15 + score);
  for (const frame of labels.frames ?? []) raise(vocabulary.domainOf(frame), 1);
  raise(labels.domain, 1);
  return (domain?: string) => (domain ? (weights.get(domain) ?? 0.12) : 0.6);
}

/** How well words that are no known value suit a slot, judged by the values that it has. */
function suitability(slot: StateSlot | undefined, text: string): number {
  if (!slot) return 0.3;
  const alike = /^\d/.test(text) ? slot.numeric : 1 - slot.numeric;
  const closed = slot.slot.type === "categorical" || slot.slot.type === "boolean";
  return Math.max(alike, 0.05) * (closed ? 0.2 : 1);
}

const phraseFillers = (phrases: Phrase[], slot: StateSlot | undefined, weight: number) =>
  phrases.map((phrase) => ({
    ...phrase,
    anchored: true,
    weight: weight * suitability(slot, phrase.value) * 0.9 ** phrase.words.length,
  }));

function knownFillers(slot: StateSlot | undefined, terms: string[], weight: number): Filler[] {
  const found: Filler[] = [];
  for (const known of slot?.values ?? []) {
    if (found.length === MOST_VALUES) break;
    if (!answers(terms, known.words)) continue;
    found.push({ ...known, weight: weight * 0.97 ** found.length, source: "schema" });
  }
  return found;
}

function mentionFillers({ vocabulary, utterance }: Context, slot?: StateSlot): Filler[] {
  const mentions = vocabulary.mentions(utterance).filter(({ key }) => key === slot?.key);
  return mentions.slice(0, MOST_VALUES).flatMap((mention) => {
    const span = { start: mention.start, end: mention.end };
    const text = utterance.slice(span);
    const size = span.end - span.start;
    const nested = mentions.some((other) => overlap(other, span) && other.end - other.start > size);
    const weight = nested ? 0.2 : 0.6;
    const source = "conversation";
    return [filler(mention.value, weight, { span, source }), filler(text, weight / 2, { span })];
  });
}

/**
 * Values from the turns just before, such as a place that the system has offered. If it
 * `borrows`, a free-text slot also takes those of others.
 */
function recentFillers(context: Context, slot: StateSlot, borrows: boolean): Filler[] {
  const { vocabulary, earlier } = context;
  const isFreeText = (key: SlotKey) => (vocabulary.slots.get(key)?.slot.type ?? "text") === "text";
  return earlier.flatMap((utterance, age) =>
    vocabulary
      .mentions(utterance)
      .filter(({ key }) => key === slot.key || (borrows && isFreeText(key) && isFreeText(slot.key)))
      .slice(0, MOST_VALUES)
      .map(({ key, value }) =>
        filler(value, (key === slot.key ? 0.2 : 0.005) * 0.8 ** age, { source: "conversation" }),
      ),
  );
}

/** Words such as "the same day" keep their span when they are given another value. */
function referenceFillers(context: Context, label: FrameLabel, values: Filler[]): Filler[] {
  const { labels, utterance } = context;
  const { intent, slot } = label.frame;
  return (labels.frames ?? []).flatMap((frame) => {
    const span = spanOf(frame);
    const refers = span && !equivalent(frame.value, utterance.slice(span));
    if (!refers || frame.intent !== intent || frame.slot !== slot) return [];
    return values.map((found) => ({ ...found, span, weight: 0.2 }));
  });
}

/** Typed words that stand for a value, as "same day" stands for the day that the state holds. */
function meaningFillers(context: Context, slot: StateSlot, phrases: Phrase[], terms: string[]) {
  const { vocabulary, after } = context;
  const held = [...after]
    .filter(([key]) => splitKey(key)[1] === slot.slot.name)
    .map(([key, value]) => filler(preferred(value), key === slot.key ? 0.04 : 0.03));
  return phrases
    .filter(({ value }) => vocabulary.spelling(slot.key, value) === undefined)
    .slice(0, MOST_VALUES)
    .flatMap((phrase) => {
      const rest = terms.filter((term) => !answers([term], phrase.words));
      const named = rest.length ? [filler(DONTCARE, 0.03), ...knownFillers(slot, rest, 0.02)] : [];
      return [...(phrase.words.length > 1 || rest.length ? held : []), ...named].map(
        ({ value, weight, words: meaning }): Filler => ({
          ...phrase,
          value,
          meaning,
          anchored: true,
          weight: weight * 0.9 ** phrase.words.length,
        }),
      );
    });
}

function frameFillers(
  context: Context,
  query: Query,
  label: FrameLabel,
  phrases: Phrase[],
): Filler[] {
  const { vocabulary } = context;
  const slot = vocabulary.stateSlot(label.frame);
  const asks = vocabulary.asks(label.frame);
  const said = [...mentionFillers(context, slot), ...phraseFillers(phrases, slot, 0.08)];
  const terms = query.beyond(label.words);
  const implied = [
    filler(DONTCARE, 0.03),
    ...(slot && terms.length ? optionsFor(context, slot.key) : []).flatMap(({ value, score }) =>
      value ? [filler(value, 0.015 + score / 10)] : [],
    ),
    ...knownFillers(slot, terms, slot?.slot.type === "boolean" ? 0.3 : 0.01),
  ];
  const { literal } = query;
  if (literal) {
    const spans = said.map((found) => ({ ...found, value: literal, anchored: true }));
    return [...spans, { value: literal, words: [], weight: 0.3 }];
  }
  const stated = [
    ...said,
    ...referenceFillers(context, label, implied),
    ...(slot && vocabulary.intentOf(label.frame)?.informs
      ? meaningFillers(context, slot, phrases, terms)
      : []),
    ...(label.frame.intent ? implied : []),
  ];
  return [
    ...stated.map((found) => (asks ? { ...found, weight: found.weight * 0.02 } : found)),
    ...(label.frame.intent ? [filler(REQUESTED, asks ? 0.4 : 0.002)] : []),
  ];
}

export function labelWeights(context: Context) {
  const { vocabulary, labels } = context;
  const domainWeight = domainWeights(context);
  const ranked = labels.suggested.ranking.frames ?? [];
  return (frame: Frame): number => {
    const alike = ranked.filter((other) => other.frame.intent === frame.intent);
    const evidence = alike.some((other) => other.frame.slot === frame.slot) ? 2 : 1;
    const suits = vocabulary.suits(frame, labels.source.speaker) ? 1 : 0.001;
    return domainWeight(vocabulary.domainOf(frame)) * evidence * suits;
  };
}

export function searchFrames(context: Context, query: Query): FrameHit[] {
  const { vocabulary, utterance, labels } = context;
  const weightOf = labelWeights(context);
  const phrases = query.phrases(utterance);
  const hits: FrameHit[] = [];
  for (const label of vocabulary.frameLabels()) {
    const terms = query.beyond(label.words);
    const prior = weightOf(label.frame);
    for (const found of frameFillers(context, query, label, phrases)) {
      const meaning = found.meaning ?? [];
      if (!answers(terms, [...found.words, ...meaning])) continue;
      const fit = query.fit([...label.words, ...meaning], found.words, found.anchored);
      const weight = prior * found.weight * fit;
      hits.push({ frame: { ...label.frame, value: found.value ?? "", ...found.span }, weight });
    }
  }
  if (query.literal) return shortlist(hits);
  for (const { name, slots } of vocabulary.intents.values()) {
    const frame = { intent: name };
    const weight = weightOf(frame) * (slots?.length ? 0.25 : 0.8);
    hits.push({ frame, weight: weight * query.fit(nameWords(name), []) });
  }
  for (const { frame, score } of labels.suggested.ranking.frames ?? []) {
    const label = [...nameWords(frame.intent), ...nameWords(frame.slot)];
    hits.push({ frame, weight: (0.3 + 2 * score) * query.fit(label, words(frame.value ?? "")) });
  }
  return shortlist(hits);
}

/** The labels for marked words. `ranked` is the server's opinion, once it has arrived. */
export function searchLabels(
  context: Context,
  query: Query,
  span: Span | undefined,
  value: string,
  ranked: { frame: Frame; score: number }[],
): (FrameHit & { score?: number })[] {
  const { vocabulary } = context;
  const weightOf = labelWeights(context);
  const labelKey = (frame: Frame) => frameKey({ intent: frame.intent, slot: frame.slot });
  const hits = vocabulary.frameLabels().map((label) => {
    const slot = vocabulary.stateSlot(label.frame);
    const known = slot && vocabulary.spelling(slot.key, value);
    const asks = vocabulary.asks(label.frame) !== (value === REQUESTED) ? 0.02 : 1;
    const local = weightOf(label.frame) * asks * (known ? 0.1 : 0.01 * suitability(slot, value));
    const opinion = ranked.find(
      ({ frame }) =>
        labelKey(frame) === labelKey(label.frame) &&
        (!label.frame.domain || frame.domain === label.frame.domain),
    );
    const frame = { ...label.frame, value, ...opinion?.frame, ...span };
    return {
      frame: query.literal ? { ...frame, value: query.literal } : frame,
      weight: (local + (opinion?.score ?? 0)) * query.fit(label.words, []),
      score: opinion?.score,
    };
  });
  return shortlist(hits, hits.length);
}

/** Marked words as the value of a slot that no frame can set. */
export function searchUnframedSlots(context: Context, query: Query, span: Span): SlotHit[] {
  const { vocabulary, utterance, editsFrames } = context;
  const labels = editsFrames ? vocabulary.frameLabels() : [];
  const framed = new Set(labels.map(({ frame }) => vocabulary.stateSlot(frame)));
  const domainWeight = domainWeights(context);
  const said = utterance.slice(span);
  const hits = [...vocabulary.slots.values()]
    .filter((slot) => !framed.has(slot))
    .map((slot) => {
      const known = vocabulary
        .mentions(utterance)
        .find((found) => found.key === slot.key && sameSpan(found, span))?.value;
      const fits = known ? 0.1 : 0.005 * suitability(slot, said);
      const weight = domainWeight(slot.domain) * fits * query.fit(slot.words, []);
      return { ...filler(query.literal ?? known ?? said, weight), key: slot.key };
    });
  return shortlist(hits, hits.length);
}

/** Values for every slot, or for the one slot whose dropdown is open. */
export function searchSlots(context: Context, query: Query, only?: SlotKey): SlotHit[] {
  const { vocabulary, utterance, before, after } = context;
  const domainWeight = domainWeights(context);
  const phrases = query.phrases(utterance);
  const hits: SlotHit[] = [];
  for (const slot of vocabulary.slots.values()) {
    if (only && slot.key !== only) continue;
    const label = only ? [] : slot.words;
    const terms = query.beyond(label);
    const carried = before.get(slot.key);
    const stale = context.labels.stale?.get(slot.key);
    const fillers: Filler[] = query.literal
      ? [{ value: query.literal, words: [], weight: 0.3 }]
      : [
          ...optionsFor(context, slot.key).map(({ value, score, source }) => ({
            ...filler(value ?? "none", (source === "schema" ? 0.03 : 0.04) + score, {
              source,
              score,
            }),
            value,
          })),
          ...mentionFillers(context, slot).filter(({ source }) => source),
          ...recentFillers(context, slot, terms.length > 0),
          ...(stale?.value
            ? [filler(preferred(stale.value), 2, { source: copyOf(stale.from) })]
            : []),
          ...(carried ? [filler(preferred(carried), 0.1, { source: "earlier" })] : []),
          { value: null, words: ["none"], weight: after.has(slot.key) ? 0.15 : 0.02 },
          filler(DONTCARE, 0.04),
          ...knownFillers(slot, terms, 0.015),
          ...phraseFillers(phrases, slot, 0.01),
        ];
    for (const found of fillers) {
      if (!answers(terms, found.words)) continue;
      const fit = query.fit(label, found.words, found.anchored);
      hits.push({
        ...found,
        key: slot.key,
        weight: domainWeight(slot.domain) * found.weight * fit,
      });
    }
  }
  return shortlist(hits, only ? hits.length : SHORTLIST);
}
