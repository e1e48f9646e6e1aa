/** The native format and the schema, as the API sends them: a default value is left out. */

export type Speaker = "user" | "system";
export type Layer = "frames" | "state" | "graph";
export type Origin = "typed" | "accepted" | "corrected" | "imported" | "synthetic" | "machine";

/** One string, or equivalent strings with the preferred one first. */
export type Value = string | string[];
export type State = Record<string, Record<string, Value>>;

/** Offsets count code points and exclude the end. */
export interface Frame {
  intent?: string;
  slot?: string;
  value?: string;
  start?: number;
  end?: number;
  domain?: string;
  canonical?: string;
}

export interface Option {
  value: string | null;
  score: number;
  source?: string;
}

export interface ScoredFrame {
  frame: Frame;
  score: number;
}

export type StateOptions = Record<string, Record<string, Option[]>>;

export interface Ranking {
  frames?: ScoredFrame[];
  state?: StateOptions;
  domain?: Option[];
}

export interface Turn {
  speaker: Speaker;
  text: string;
  frames?: Frame[];
  state?: State;
  domain?: string;
  active_intent?: Record<string, string>;
  requested?: Record<string, string[]>;
  graph?: string;
  origin?: Origin;
  confidence?: number;
  ranking?: Ranking;
  checked?: boolean;
  meta?: Record<string, unknown>;
}

export interface Goal {
  text?: string;
  state?: State;
  fallback?: State;
}

export interface Dialogue {
  id?: string;
  goal?: Goal;
  turns: Turn[];
  split?: string;
  annotator?: string;
  meta?: Record<string, unknown>;
}

export interface Slot {
  name: string;
  description?: string;
  type?: "text" | "categorical" | "boolean" | "number" | "time" | "date";
  values?: string[];
  examples?: string[];
  /** Absent means true. */
  informable?: boolean;
  requestable?: boolean;
  links?: string[];
}

export interface Domain {
  name: string;
  description?: string;
  slots?: Slot[];
}

export interface Intent {
  name: string;
  description?: string;
  domain?: string;
  speakers?: Speaker[];
  slots?: string[];
  informs?: boolean;
}

export interface Schema {
  domains?: Domain[];
  intents?: Intent[];
  labels?: string[];
}
