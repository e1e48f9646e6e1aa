/** The schema and the known values, indexed for typing and for linking frames to the state. */
import type { Frame, Intent, Schema, Slot, Speaker } from "../../types";
import { DONTCARE, flatten, type SlotKey, slotKey } from "./state";
import { fold, nameKey, nameWords, type Span, type Utterance, words } from "./text";

export interface KnownValue {
  value: string;
  words: string[];
}

export interface StateSlot {
  key: SlotKey;
  domain: string;
  slot: Slot;
  words: string[];
  values: KnownValue[];
  /** The share of its values that start with a digit. */
  numeric: number;
}

/** An intent with one of its slots, or the label of a plain span. */
export interface FrameLabel {
  frame: Frame;
  words: string[];
}

export interface Mention extends Span {
  key: SlotKey;
  value: string;
}

export const LONGEST_PHRASE = 10;
const SHORTEST_STEM = 5;

export class Vocabulary {
  readonly slots = new Map<SlotKey, StateSlot>();
  readonly intents = new Map<string, Intent>();
  readonly domains = new Set<string>();
  private readonly labels = new Map<string, FrameLabel>();
  private readonly links = new Map<SlotKey, SlotKey>();
  private readonly byPhrase = new Map<string, { key: SlotKey; value: string }[]>();
  private readonly found = new WeakMap<Utterance, Mention[]>();

  constructor(schema: Schema, values: Record<string, Record<string, string[]>>) {
    const known = flatten(values);
    for (const { name, slots = [] } of schema.domains ?? []) {
      for (const slot of slots) {
        if (slot.informable !== false)
          this.addSlot(name, slot, known.get(slotKey(name, slot.name)));
      }
    }
    for (const intent of schema.intents ?? []) {
      this.intents.set(intent.name, intent);
      for (const slot of intent.slots ?? []) this.learnFrame({ intent: intent.name, slot });
    }
    for (const slot of schema.labels ?? []) this.learnFrame({ slot });
  }

  get isEmpty(): boolean {
    return !this.labels.size && !this.intents.size && !this.slots.size;
  }

  /** Makes a name that was used once available from then on. */
  learnFrame({ intent, slot }: Frame): void {
    if (intent && !this.intents.has(intent)) this.intents.set(intent, { name: intent });
    const key = slotKey(intent ?? "", slot ?? "");
    if (slot && !this.labels.has(key)) {
      const labelWords = [...nameWords(intent), ...nameWords(slot)];
      this.labels.set(key, { frame: { intent, slot }, words: labelWords });
    }
  }

  addSlot(domain: string, slot: Slot, extra: string[] = []): void {
    const key = slotKey(domain, slot.name);
    if (this.slots.has(key)) return;
    const texts = new Set([...(slot.values ?? []), ...extra, ...(slot.examples ?? [])]);
    texts.delete(DONTCARE);
    if (slot.type === "boolean" && !texts.size) texts.add("yes").add("no");
    const values = [...texts].map((value) => ({ value, words: words(value) }));
    const numeric = values.length
      ? values.filter(({ value }) => /^\d/.test(value)).length / values.length
      : Number(slot.type === "number" || slot.type === "time");
    const slotWords = [...nameWords(domain), ...nameWords(slot.name)];
    this.domains.add(domain);
    this.slots.set(key, { key, domain, slot, words: slotWords, values, numeric });
    for (const name of [slot.name, ...(slot.links ?? [])]) {
      this.links.set(slotKey(domain, nameKey(name)), key);
    }
    // "No" in a sentence is rarely the value of a yes-or-no slot.
    if (slot.type === "boolean") return;
    for (const { value, words: parts } of values) {
      const phrase = parts.join("");
      const holders = this.byPhrase.get(phrase) ?? [];
      if (holders.at(-1)?.key !== key) holders.push({ key, value });
      this.byPhrase.set(phrase, holders);
    }
  }

  intentOf(frame: Frame): Intent | undefined {
    return frame.intent === undefined ? undefined : this.intents.get(frame.intent);
  }

  domainOf(frame: Frame): string | undefined {
    return frame.domain ?? this.intentOf(frame)?.domain;
  }

  /** The state slot that a frame's value belongs to. */
  stateSlot(frame: Frame): StateSlot | undefined {
    const link = slotKey(this.domainOf(frame) ?? "", nameKey(frame.slot ?? ""));
    return this.slots.get(this.links.get(link) ?? "");
  }

  /** Whether a user's frame like this sets its slot, as a plain span does. */
  informs(frame: Frame): boolean {
    return !frame.intent || !!this.intentOf(frame)?.informs;
  }

  /** Whether the frame's intent is named as one that asks for its slots. */
  asks(frame: Frame): boolean {
    return nameWords(frame.intent).some((word) => /^(request|ask)/.test(word));
  }

  /** Whether the schema expects this speaker to use the frame's intent. */
  suits(frame: Frame, speaker: Speaker): boolean {
    const speakers = this.intentOf(frame)?.speakers;
    return !speakers?.length || speakers.includes(speaker);
  }

  /** An intent that serves several domains gives a label for each domain that has the slot. */
  frameLabels(): FrameLabel[] {
    return [...this.labels.values()].flatMap((label) => {
      if (this.domainOf(label.frame)) return [label];
      const placed = [...this.domains]
        .map((domain) => ({ ...label.frame, domain }))
        .filter((frame) => this.informs(frame) && this.stateSlot(frame))
        .map((frame) => ({ frame, words: [...label.words, ...nameWords(frame.domain)] }));
      return placed.length ? placed : [label];
    });
  }

  /** The label with which a user sets a state slot. */
  informer(key: SlotKey): Frame | undefined {
    return this.frameLabels().find(
      ({ frame }) =>
        this.intentOf(frame)?.informs &&
        this.suits(frame, "user") &&
        this.stateSlot(frame)?.key === key,
    )?.frame;
  }

  /** The same act in another domain: `Hotel-Inform` in `taxi` is `Taxi-Inform`. */
  inDomain(frame: Frame, domain: string): Frame | undefined {
    if (frame.domain) return { ...frame, domain };
    const act = (intent: Intent) => nameKey(intent.name).replace(nameKey(intent.domain ?? ""), "");
    const own = this.intentOf(frame);
    const twin = [...this.intents.values()].find(
      (intent) => own?.domain && intent.domain === domain && act(intent) === act(own),
    );
    return twin && { ...frame, intent: twin.name };
  }

  /** The slot's own spelling of a text, if it knows one. */
  spelling(key: SlotKey, text: string): string | undefined {
    const holders = this.byPhrase.get(words(text).join(""));
    return holders?.find((holder) => holder.key === key)?.value;
  }

  isListed(key: SlotKey, text: string): boolean {
    const slot = this.slots.get(key);
    if (text === DONTCARE || this.spelling(key, text) !== undefined) return true;
    return slot?.slot.type === "boolean" && slot.values.some(({ value }) => value === fold(text));
  }

  /** Known values in a turn, also under a longer ending: "moderately" mentions `moderate`. */
  mentions(utterance: Utterance): Mention[] {
    const cached = this.found.get(utterance);
    if (cached) return cached;
    const mentions: Mention[] = [];
    const { tokens } = utterance;
    tokens.forEach(({ start, word }, first) => {
      let phrase = "";
      for (const last of word ? tokens.slice(first, first + LONGEST_PHRASE) : []) {
        if (!last.word || last.word === "?") continue;
        phrase += last.word;
        const stems = [1, 2].map((cut) => phrase.slice(0, -cut));
        const holders = [phrase, ...stems.filter((stem) => stem.length >= SHORTEST_STEM)]
          .filter((text) => text.length > phrase.length - last.word.length)
          .map((text) => this.byPhrase.get(text))
          .find(Boolean);
        for (const holder of holders ?? []) mentions.push({ ...holder, start, end: last.end });
      }
    });
    this.found.set(utterance, mentions);
    return mentions;
  }
}
