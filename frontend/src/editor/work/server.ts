/** The calls of docs/api.md that the editor makes. */
import { api } from "../../api";
import type { Dialogue, Layer, Schema, ScoredFrame, Speaker, StateOptions } from "../../types";

export interface Project {
  slug: string;
  name: string;
  role: string;
  layers: Layer[];
  speakers: Speaker[];
  guidelines: string;
  schema: Schema;
  values: Record<string, Record<string, string[]>>;
}

export interface Status {
  total: number;
  done: number;
  mine: number;
  worker_running: boolean;
}

export interface Note {
  id: number;
  kind: "comment" | "flag";
  text: string;
  turn: number | null;
  author: string;
  removable: boolean;
}

export interface Work {
  assignment: number;
  /** The dialogue's number in the project. */
  key: number;
  dialogue: Dialogue;
  suggestion?: Dialogue;
  status: "open" | "reserved" | "submitted" | "skipped" | "lapsed" | "visiting";
  version: number;
  has_draft: boolean;
  seconds: number;
  notes: Note[];
}

export interface Save {
  dialogue: Dialogue;
  base: number;
  seconds: number;
}

export interface Candidates {
  state: StateOptions;
  kb: Record<string, { count: number; rows: Record<string, unknown>[] }>;
}

export interface History {
  count: number;
  results: (Pick<Work, "assignment" | "status" | "has_draft"> & { id: string; opening: string })[];
}

const project = (slug: string) => `/api/projects/${encodeURIComponent(slug)}`;
const assignment = (id: number) => `/api/assignments/${id}`;

export const server = {
  project: (slug: string) => api<Project>("GET", project(slug)),
  status: (slug: string) => api<Status>("GET", `${project(slug)}/status`),
  history: (slug: string, page: number) =>
    api<History>("GET", `${project(slug)}/assignments?page=${page}`),
  next: (slug: string) => api<Work | null>("POST", `${project(slug)}/next`),
  prefetch: (slug: string) => api<Work | null>("POST", `${project(slug)}/prefetch`),
  work: (id: number) => api<Work>("GET", assignment(id)),
  draft: (id: number, save: Save) =>
    api<{ version: number }>("PUT", `${assignment(id)}/draft`, save),
  submit: (id: number, save: Save) =>
    api<{ version: number }>("POST", `${assignment(id)}/submit`, save),
  skip: (id: number, reason: string) => api<null>("POST", `${assignment(id)}/skip`, { reason }),
  note: (id: number, note: Pick<Note, "kind" | "text" | "turn">) =>
    api<Note>("POST", `${assignment(id)}/notes`, note),
  withdraw: (id: number, note: number) => api<null>("DELETE", `${assignment(id)}/notes/${note}`),
  correct: (slug: string, key: number, turn: number, text: string) =>
    api<unknown>("PUT", `${project(slug)}/dialogues/${key}/turns/${turn}/text`, { text }),
  suggest: (id: number, dialogue: Dialogue, signal: AbortSignal) =>
    api<{ dialogue: Dialogue }>("POST", `${assignment(id)}/suggest`, { dialogue }, { signal }),
  candidates: (id: number, body: { dialogue: Dialogue; turn: number }, signal: AbortSignal) =>
    api<Candidates>("POST", `${assignment(id)}/candidates`, body, { signal }),
  labels: (
    id: number,
    body: { dialogue: Dialogue; turn: number; start: number; end: number },
    signal: AbortSignal,
  ) => api<{ frames: ScoredFrame[] }>("POST", `${assignment(id)}/labels`, body, { signal }),
};
