/** What the graph endpoint takes and gives. All Penman is read and written there. */
import type { Frame } from "../types";

export type Mode = "frames" | "graph";

export interface Box {
  id: string;
  kind: "top" | "intent" | "span" | "value" | "concept" | "name" | "constant";
  label: string;
  note?: string;
}

export interface Arrow {
  id: string;
  source: string;
  target: string;
  role: string;
  reentrant?: boolean;
}

export interface Drawing {
  boxes: Box[];
  arrows: Arrow[];
}

export type Edit =
  | { op: "add"; label: string; parent?: string; role?: string }
  | { op: "relabel"; id: string; label: string }
  | { op: "delete" | "top"; id: string }
  | { op: "connect"; source: string; target: string; role: string }
  | { op: "reconnect"; id: string; source: string; target: string };

/** Offsets count the code points of the graph's text. */
export interface Remark {
  message: string;
  start: number;
  end: number;
}

export interface Fault extends Remark {
  line: number;
  column: number;
  not_frames: boolean;
}

export interface GraphRequest {
  text: string;
  frames?: Frame[];
  graph?: string;
  edit?: Edit;
}

export interface GraphAnswer {
  graph?: string;
  frames?: Frame[];
  /** Absent when the graph is too large to draw. */
  drawing?: Drawing;
  remarks?: Remark[];
  error?: Fault;
}
