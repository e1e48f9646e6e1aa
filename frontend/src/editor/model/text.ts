/** Text as the server counts it: every offset here is in code points. */

export interface Span {
  start: number;
  end: number;
}

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]`;
const LETTER = String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}_\u200c])`;
const WORD = new RegExp(String.raw`${LETTER}+(?:(?<=\d)[:.,](?=\d)${LETTER}+)*`, "gu");
const SEARCH_WORD = new RegExp(
  String.raw`${UNSPACED}|${LETTER}+(?:(?<=\d)[:.,](?:\d+|$))*|^\?$|(?<= )\?`,
  "gu",
);
const graphemes = new Intl.Segmenter();

export const length = (text: string): number => [...text].length;

/** The form in which values are compared. */
export const fold = (text: string): string =>
  text.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");

/** For functions of names, which are few, and are all looked at again after every key. */
function remembered<Result>(compute: (name: string) => Result) {
  const known = new Map<string, Result>();
  return (name = ""): Result => {
    if (!known.has(name)) known.set(name, compute(name));
    return known.get(name) as Result;
  };
}

/** One key for the spellings of a name: `price range`, `price_range`, `priceRange`. */
export const nameKey = remembered((name) => fold(name).replace(/[ _.-]/g, ""));

/** What typing is matched against: lower-case words without their accents. */
export const words = (text: string): string[] =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("_", " ")
    .toLowerCase()
    .match(SEARCH_WORD) ?? [];

export const nameWords = remembered((name) => words(name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")));

export const overlap = (first: Span, second: Span): boolean =>
  first.start < second.end && second.start < first.end;

export const sameSpan = (first?: Partial<Span>, second?: Partial<Span>): boolean =>
  first?.start === second?.start && first?.end === second?.end;

/** One turn's text, cut into the units that a span can snap to. */
export class Utterance {
  private readonly points: string[];
  private cut?: { characters: Span[]; tokens: (Span & { word: string })[] };

  constructor(readonly text: string) {
    this.points = [...text];
  }

  get length(): number {
    return this.points.length;
  }

  slice({ start, end }: Span): string {
    return this.points.slice(start, end).join("");
  }

  /** Words and punctuation marks; single characters in scripts written without spaces. */
  get tokens(): (Span & { word: string })[] {
    return this.units().tokens;
  }

  /** Widens to whole units and drops the space at either end; nothing if only space is left. */
  snap(span: Span, byCharacter = false): Span | undefined {
    const units = byCharacter ? this.units().characters : this.tokens;
    const first = units.find((unit) => overlap(unit, span));
    const last = units.findLast((unit) => overlap(unit, span));
    return first && last && { start: first.start, end: last.end };
  }

  /** Moves one edge by one unit, unless that would leave the text or empty the span. */
  resize(span: Span, edge: keyof Span, step: number, byCharacter: boolean): Span {
    const units = byCharacter ? this.units().characters : this.tokens;
    const unit =
      step > 0
        ? units.find((next) => next[edge] > span[edge])
        : units.findLast((next) => next[edge] < span[edge]);
    const moved = { ...span, [edge]: (unit ?? span)[edge] };
    return moved.start < moved.end ? moved : span;
  }

  /** The token after or before a span; with no span, the first or last of the text. */
  neighbour(span: Span | undefined, step: number): Span | undefined {
    const token =
      step > 0
        ? this.tokens.find((next) => !span || next.start >= span.end)
        : this.tokens.findLast((next) => !span || next.end <= span.start);
    return token && { start: token.start, end: token.end };
  }

  private units() {
    if (this.cut) return this.cut;
    const inWord = new Uint8Array(this.text.length);
    for (const { index, 0: word } of this.text.matchAll(WORD)) {
      inWord.fill(1, index + 1, index + word.length);
    }
    const characters: Span[] = [];
    const tokens: Span[] = [];
    let end = 0;
    for (const { segment, index } of graphemes.segment(this.text)) {
      const start = end;
      end += length(segment);
      if (!segment.trim()) continue;
      characters.push({ start, end });
      const open = inWord[index] ? tokens.at(-1) : undefined;
      if (open) open.end = end;
      else tokens.push({ start, end });
    }
    this.cut = {
      characters,
      tokens: tokens.map((token) => ({ ...token, word: words(this.slice(token)).join("") })),
    };
    return this.cut;
  }
}
