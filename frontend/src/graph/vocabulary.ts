/** What to offer as a concept, role or value, in the text and in the drawing alike. */
import { nameKey } from "../editor/model/text";
import type { Frame, Schema } from "../types";
import type { Drawing, Mode } from "./protocol";

const AMR_ROLES = `ARG0 ARG1 ARG2 ARG3 ARG4 ARG0-of ARG1-of ARG2-of op1 op2 op3 accompanier age
  beneficiary concession condition consist-of degree destination direction domain duration example
  extent frequency instrument location manner medium mod mode name ord part part-of path polarity
  poss purpose quant source subevent time topic unit value wiki day month weekday year`.split(
  /\s+/,
);
const AMR_CONCEPTS = ["amr-unknown", "and", "or", "name", "person", "thing", "date-entity"];

const unique = (names: string[]): string[] => [...new Set(names)].filter(Boolean);

export class Vocabulary {
  constructor(
    readonly mode: Mode,
    private schema: Schema,
    private text: string,
    readonly drawing?: Drawing,
  ) {}

  get words(): string[] {
    const segments = new Intl.Segmenter(undefined, { granularity: "word" }).segment(this.text);
    return unique([...segments].filter((part) => part.isWordLike).map((part) => part.segment));
  }

  get concepts(): string[] {
    const intents = (this.schema.intents ?? []).map((intent) => intent.name);
    if (this.mode === "frames") return intents;
    const drawn = (this.drawing?.boxes ?? []).filter((box) => box.kind === "concept");
    const words = this.words.map((word) => word.toLowerCase());
    return unique([...drawn.map((box) => box.label), ...words, ...AMR_CONCEPTS, ...intents]);
  }

  /** The roles that a node with this concept takes. */
  roles(concept: string): string[] {
    const intents = this.schema.intents ?? [];
    const own = intents.find((intent) => intent.name === concept)?.slots ?? [];
    if (this.mode === "graph") {
      return unique([...own, ...AMR_ROLES, ...(this.drawing?.arrows ?? []).map((a) => a.role)]);
    }
    if (own.length) return own;
    const others = intents.flatMap((intent) => intent.slots ?? []);
    return unique([...(this.schema.labels ?? []), ...others]);
  }

  newNames(frames: Frame[]): string[] {
    const { intents = [], labels = [] } = this.schema;
    const names = frames.flatMap(({ intent, slot = "" }) => {
      const known = intents.find(({ name }) => name === intent);
      if (intent && !known) return [intent];
      return (known ? known.slots : labels)?.includes(slot) ? [] : [slot];
    });
    return unique(names);
  }

  /** The schema's values for a slot of this intent, those that the turn mentions first. */
  values(concept: string, role: string): string[] {
    const domain = this.schema.intents?.find((intent) => intent.name === concept)?.domain;
    const known = (this.schema.domains ?? [])
      .filter(({ name }) => !domain || name === domain)
      .flatMap(({ slots }) => slots ?? [])
      .filter((slot) => slot.links?.includes(role) || nameKey(slot.name) === nameKey(role))
      .flatMap((slot) => slot.values ?? []);
    const text = this.text.toLowerCase();
    const mentioned = known.filter((value) => text.includes(value.toLowerCase()));
    return unique([...mentioned, ...known.slice(0, 200), "?", "dontcare", "yes", "no"]);
  }
}
