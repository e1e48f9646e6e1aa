/** What the person typed: the starts of words in any order, then perhaps `= an exact value`. */
import { type Span, type Utterance, words } from "../model/text";
import { LONGEST_PHRASE } from "../model/vocabulary";

const MOST_PHRASES = 80;

export interface Phrase {
  span: Span;
  value: string;
  words: string[];
}

export class Query {
  /** The part before `=`, as typed. */
  readonly names: string;
  readonly terms: string[];
  readonly literal?: string;

  constructor(readonly text: string) {
    const [names = "", ...value] = text.split("=");
    this.names = names.trim();
    this.terms = words(names).sort((a, b) => b.length - a.length);
    this.literal = value.join("=").trim() || undefined;
  }

  get isEmpty(): boolean {
    return !this.text.trim();
  }

  /** The terms that a value must answer, because none of these words does. */
  beyond(known: string[]): string[] {
    return this.terms.filter((term) => !known.some((word) => word.startsWith(term)));
  }

  /**
   * How well the terms fit, each on a word of its own; 0 if they don't. With `anchored`, the
   * value's first and last words must both be typed, which is how a new span gets its ends.
   */
  fit(label: string[], value: string[], anchored = false): number {
    const all = [...value, ...label];
    const needed = anchored ? 1 | (1 << (value.length - 1)) : 0;
    let steps = 500;
    const place = (index: number, used: number): number => {
      const term = this.terms[index];
      if (term === undefined) return (used & needed) === needed ? 1 : 0;
      let top = 0;
      for (let at = 0; at < Math.min(all.length, 30) && steps > 0; at++) {
        const word = all[at] as string;
        if (used & (1 << at) || !word.startsWith(term)) continue;
        steps--;
        const inner = at > 0 && at < value.length && !anchored;
        const quality = (word === term ? 1.5 : 1) * (inner ? 0.4 : 1);
        top = Math.max(top, quality * place(index + 1, used | (1 << at)));
      }
      return top;
    };
    return place(0, 0);
  }

  /** The stretches of a turn whose first and last words were typed. */
  phrases(utterance: Utterance): Phrase[] {
    const { tokens } = utterance;
    const typed = tokens.map(
      ({ word }) => word !== "?" && this.terms.some((term) => word.startsWith(term)),
    );
    const phrases: Phrase[] = [];
    tokens.forEach(({ start }, first) => {
      if (!typed[first] || phrases.length > MOST_PHRASES) return;
      const inside: string[] = [];
      tokens.slice(first, first + LONGEST_PHRASE).forEach(({ end, word }, offset) => {
        if (word) inside.push(word);
        if (!typed[first + offset]) return;
        const span = { start, end };
        phrases.push({ span, value: utterance.slice(span), words: [...inside] });
      });
    });
    return phrases;
  }
}

export const answers = (terms: string[], known: string[]): boolean =>
  terms.every((term) => known.some((word) => word.startsWith(term)));
