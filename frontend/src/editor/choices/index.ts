/** What the list offers, for whatever has the focus and whatever has been typed. */
import { gettext } from "../../i18n";
import type { Frame, ScoredFrame } from "../../types";
import type { Focus } from "../model/doubt";
import { addFrame, type Context, isEmpty, removeFrame, respan, withState } from "../model/edits";
import { hasFrame, spanOf } from "../model/labels";
import { DONTCARE, equivalent, REQUESTED, type SlotKey, slotKey, splitKey } from "../model/state";
import { nameWords, overlap, type Span } from "../model/text";
import { alternatives } from "./alternatives";
import { browse } from "./browse";
import {
  best,
  type Choice,
  domainChoice,
  frameChoice,
  MOST_CHOICES,
  MOST_IN_FULL,
  slotChoice,
  stateOnly,
} from "./choice";
import { Query } from "./query";
import { searchFrames, searchLabels, searchSlots, searchUnframedSlots } from "./search";

const MOST_IN_DROPDOWN = 30;
const LONGEST_NAME = 200;

/** Names that the schema lacks: `Label` or `Intent Slot` for frames, `domain slot` for the state. */
function novelties(context: Context, query: Query, span?: Span, remove: Frame[] = []): Choice[] {
  const { vocabulary, utterance } = context;
  const [first = "", ...rest] = query.names.split(/\s+/);
  const second = rest.join(" ");
  if (!first || query.names.length > LONGEST_NAME) return [];
  const value = query.literal ?? (span && utterance.slice(span));
  const frames: Frame[] = [];
  if (value && second) frames.push({ intent: first, slot: second, value, ...span });
  if (span) frames.push({ slot: query.names, value, ...span });
  if (!value) frames.push({ intent: query.names });
  const known = vocabulary.frameLabels().map(({ frame }) => frame);
  const choices: Choice[] = (context.editsFrames ? frames : [])
    .filter(({ intent, slot }) =>
      slot
        ? !known.some((frame) => frame.intent === intent && frame.slot === slot)
        : !vocabulary.intents.has(intent ?? ""),
    )
    .map((frame) => ({ edit: addFrame(context, frame, remove), weight: 0, novel: true }));
  const key = slotKey(first, second);
  if (context.editsState && value && second && !span && !vocabulary.slots.has(key)) {
    choices.push(slotChoice(context, key, value, { weight: 0, novel: true }));
  }
  return choices;
}

const withNovelties = (found: Choice[], novel: Choice[]): Choice[] => [
  ...best(found, MOST_CHOICES - novel.length),
  ...best(novel),
];

/** If the letters plainly name a frame that is there already, Enter must not pick a far worse fit. */
function withCurrent(found: Choice[]): Choice[] {
  const rival = best(found, 1)[0]?.weight ?? 0;
  return found.map((choice) =>
    isEmpty(choice.edit) && choice.weight > 20 * rival ? { ...choice, current: true } : choice,
  );
}

/** The best few and a row that opens them all, until that row has been picked. */
function fewOrAll(found: Choice[], focus: Focus, few: number): Choice[] {
  const choices = best(found, focus.inFull ? MOST_IN_FULL : few + 1);
  if (focus.inFull || choices.length <= few) return choices;
  const opens = { title: gettext("More"), focus: { ...focus, inFull: true } };
  return [...choices.slice(0, few - 1), { edit: {}, opens, weight: 0 }];
}

type On<Kind> = Extract<Focus, { kind: Kind }>;

function forTurn(context: Context, query: Query): Choice[] {
  if (query.isEmpty) return alternatives(context);
  const { labels, vocabulary } = context;
  const found: Choice[] = [];
  if (context.editsFrames) {
    for (const { frame, weight } of searchFrames(context, query)) {
      found.push(frameChoice(frame, addFrame(context, frame), weight));
    }
    const present = new Set((labels.frames ?? []).flatMap((f) => vocabulary.domainOf(f) ?? []));
    for (const to of query.literal ? [] : vocabulary.domains) {
      const weight = 2 * query.fit(nameWords(to), []);
      for (const from of weight ? present : []) {
        found.push(domainChoice(context, from, to, weight));
      }
    }
  }
  if (context.editsState) {
    for (const { key, value, weight, source } of searchSlots(context, query)) {
      const choice = slotChoice(context, key, value, { weight: weight * 0.7, source });
      if (equivalent(context.after.get(key), value)) continue;
      found.push(choice, stateOnly(choice, 0.4));
    }
  }
  return withNovelties(withCurrent(found), novelties(context, query));
}

function forSpan(
  context: Context,
  query: Query,
  focus: On<"span">,
  ranked: ScoredFrame[],
): Choice[] {
  const { span } = focus;
  const said = context.utterance.slice(span);
  const labels = context.editsFrames ? searchLabels(context, query, span, said, ranked) : [];
  const slots = context.editsState ? searchUnframedSlots(context, query, span) : [];
  const found = [
    ...labels.map(({ frame, weight, score }) =>
      frameChoice(frame, addFrame(context, frame), weight, score),
    ),
    ...slots.map(({ key, value, weight }) => {
      const choice = slotChoice(context, key, value, { weight });
      if (!context.editsFrames || !value) return choice;
      // The words become a plain span under the slot's name.
      const [domain, slot] = splitKey(key);
      const frame = { slot, domain, value, ...span };
      const edit = withState(context, { add: [frame], set: [[key, value]] });
      return hasFrame(context.labels.frames, frame) ? choice : frameChoice(frame, edit, weight);
    }),
  ];
  if (query.isEmpty) return fewOrAll(found, focus, MOST_CHOICES);
  return withNovelties(found, novelties(context, query, span));
}

function forFrame(
  context: Context,
  query: Query,
  focus: On<"frame">,
  ranked: ScoredFrame[],
): Choice[] {
  const old = focus.frame;
  const span = spanOf(old);
  const replace = (frame: Frame, weight: number, score?: number): Choice => ({
    edit: addFrame(context, frame, [old]),
    alone: { add: [frame], remove: [old] },
    weight,
    score,
  });
  const found: Choice[] = [];
  if (query.literal && !query.names && old.slot) {
    return best([replace({ ...old, value: query.literal, canonical: undefined }, 1)]);
  }
  if (old.slot) {
    for (const hit of searchLabels(context, query, span, old.value ?? "", ranked)) {
      const frame = { ...hit.frame, value: query.literal ?? old.value, canonical: old.canonical };
      found.push(replace(frame, hit.weight * (query.isEmpty ? 1 : 20), hit.score));
    }
  }
  if (!query.isEmpty || !old.slot) {
    for (const { frame, weight } of searchFrames(context, query)) {
      const sameLabel = frame.intent === old.intent && frame.slot === old.slot;
      // A new value leaves the words marked.
      const placed = sameLabel ? { ...span, ...frame } : frame;
      if (!query.isEmpty || !frame.slot) found.push(replace(placed, weight * (sameLabel ? 5 : 1)));
    }
  }
  if (!query.isEmpty) return withNovelties(found, novelties(context, query, span, [old]));
  for (const { frame, score } of context.labels.suggested.ranking.frames ?? []) {
    const other = spanOf(frame);
    const related = span && other ? overlap(span, other) : frame.slot === old.slot;
    if (related) found.push(replace(frame, score + 0.05, score));
  }
  const slot = old.value === REQUESTED ? undefined : context.vocabulary.stateSlot(old);
  for (const { value, weight } of slot ? searchSlots(context, query, slot.key) : []) {
    if (value) found.push(replace({ ...old, value, canonical: undefined }, weight / 20));
  }
  const last: Choice[] = [{ edit: removeFrame(context, old), alone: { remove: [old] }, weight: 0 }];
  if (span && old.intent) last.unshift(replace({ ...old, start: undefined, end: undefined }, 0));
  if (span) last.unshift(replace(respan(context, { ...old, start: undefined }, span), 0));
  return [...fewOrAll(found, focus, 6), ...best(last)];
}

function forIntent(context: Context, query: Query, focus: On<"intent">): Choice[] {
  const old = focus.intent;
  const { vocabulary, labels } = context;
  const remove = (labels.frames ?? []).filter(({ intent }) => intent === old);
  const rename = (intent: string) =>
    withState(context, { add: remove.map((frame) => ({ ...frame, intent })), remove });
  const found = [...vocabulary.intents.values()]
    .filter(({ name }) => name !== old && query.fit(nameWords(name), []))
    .map(({ name, slots }) => {
      const takes = remove.every(({ slot }) => !slot || slots?.includes(slot));
      const suits = vocabulary.suits({ intent: name }, labels.source.speaker);
      const ranked = labels.suggested.ranking.frames?.find(({ frame }) => frame.intent === name);
      return { edit: rename(name), weight: +takes + +suits + (ranked?.score ?? 0) };
    });
  if (query.isEmpty) return fewOrAll(found, focus, MOST_CHOICES);
  const isNew = query.names && !vocabulary.intents.has(query.names);
  return withNovelties(found, isNew ? [{ edit: rename(query.names), weight: 0, novel: true }] : []);
}

function forSlot(context: Context, query: Query, key: SlotKey): Choice[] {
  const choose = (value: string | null, rest: Pick<Choice, "weight" | "score" | "sources">) => ({
    ...slotChoice(context, key, value, rest),
    current: equivalent(context.after.get(key), value),
  });
  const always = (value: string | null) => value === null || value === DONTCARE;
  const hits = searchSlots(context, query, key).filter(
    ({ value }, rank) => rank < MOST_IN_DROPDOWN || always(value),
  );
  const found = hits.map(({ value, weight }) => {
    const alike = [...hits, ...(context.candidates.get(key) ?? [])].filter((hit) =>
      equivalent(hit.value, value),
    );
    const sources = [...new Set(alike.flatMap(({ source }) => source || []))];
    const telling = sources.filter((source) => source !== "schema");
    const score = alike.find((hit) => hit.score)?.score;
    return choose(value, {
      weight,
      score,
      sources: telling.length || always(value) ? telling : sources,
    });
  });
  const typed = query.literal ?? query.names;
  if (typed && !hits.some(({ value }) => equivalent(value ?? "none", typed))) {
    found.push(choose(typed, { weight: 0 }));
  }
  return best(found, found.length);
}

function forDomain({ vocabulary, labels }: Context, query: Query): Choice[] {
  const ranked = labels.suggested.ranking.domain ?? [];
  const found = [...vocabulary.domains, null]
    .filter((domain) => query.fit(nameWords(domain ?? "none"), []))
    .map((domain) => {
      const score = ranked.find(({ value }) => value === domain)?.score;
      return { edit: { domain }, weight: score ?? 0, score, current: domain === labels.domain };
    });
  return best(found, MOST_IN_DROPDOWN);
}

export function choicesFor(
  context: Context,
  focus: Focus,
  typed: string,
  ranked: ScoredFrame[],
): Choice[] {
  const query = new Query(typed);
  switch (focus.kind) {
    case "turn":
      return forTurn(context, query);
    case "browse":
      return query.isEmpty ? browse(context, focus.path) : forTurn(context, query);
    case "span":
      return forSpan(context, query, focus, ranked);
    case "frame":
      return forFrame(context, query, focus, ranked);
    case "intent":
      return forIntent(context, query, focus);
    case "slot":
      return forSlot(context, query, focus.key);
    case "domain":
      return forDomain(context, query);
  }
}
