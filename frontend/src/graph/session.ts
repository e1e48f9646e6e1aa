/** Keeps one turn's annotation, its Penman text and its drawing in step. */
import { batch, signal } from "@preact/signals";
import { ApiError, api } from "../api";
import { storage } from "../storage";
import type { Frame } from "../types";
import type { Edit, Fault, GraphAnswer, GraphRequest, Mode, Remark } from "./protocol";

const TYPING_PAUSE_MS = 200;
const RETRY_MS = 2000;

export interface Subject {
  project: string;
  /** Where the browser keeps this turn's unfinished text. */
  storageKey: string;
  text: string;
  frames: Frame[] | null;
  graph: string | null;
  mode: Mode;
  onFrames(frames: Frame[]): void;
  onGraph(graph: string): void;
}

/** Equal for equal labels, whatever the order of their keys. */
const fingerprint = (labels: Frame[] | string): string =>
  typeof labels === "string"
    ? labels
    : JSON.stringify(
        labels.map((f) => [f.intent, f.slot, f.value, f.start, f.end, f.domain, f.canonical]),
      );

const labelsOf = ({ mode, frames, graph }: Subject): Frame[] | string =>
  mode === "frames" ? (frames ?? []) : (graph ?? "").replace(/\r\n?/g, "\n");

/** Typed text that is not yet part of the annotation, and the labels that it was typed over. */
interface Unfinished {
  text: string;
  over: string;
}

export class Session {
  /** Text to put in the text editor, in place of whatever it holds. */
  readonly written = signal({ text: "" });
  /** The last good graph. */
  readonly good = signal<GraphAnswer | null>(null);
  readonly fault = signal<Fault | null>(null);
  readonly remarks = signal<Remark[]>([]);
  /** Why the last call or edit came to nothing. */
  readonly trouble = signal("");
  /** Whether the drawing is behind the text or the annotation, and so cannot be edited. */
  readonly behind = signal(true);
  hasCaret = false;

  private known: string;
  /** Typed graphs are read against these, so that a span outlives a half-typed word. */
  private base: Frame[] = [];
  /** What was typed since the last good graph, and whether the server has yet to read it. */
  private typed: string | null = null;
  private unread = false;
  private timer: number | undefined;
  private call = new AbortController();

  constructor(private subject: Subject) {
    this.known = fingerprint(labelsOf(subject));
  }

  async open(): Promise<void> {
    const left = storage.read<Unfinished>(this.storageKey);
    if (left?.over !== this.known) storage.remove(this.storageKey);
    if ((await this.load()) && left?.over === this.known) {
      this.written.value = { text: left.text };
      this.type(left.text);
      this.flush();
    }
  }

  /** No answer that is still on its way will be used. */
  close(): void {
    this.stop();
  }

  /** Take note of new properties. The echo of our own change needs nothing. */
  follow(subject: Subject): void {
    this.subject = subject;
    const labels = fingerprint(labelsOf(subject));
    if (labels === this.known) return;
    this.known = labels;
    if (this.hasCaret && this.typed !== null) {
      this.base = subject.frames ?? [];
    } else {
      this.load();
    }
  }

  /** Show the annotation as it stands, in place of anything typed. */
  load(): Promise<boolean> {
    const labels = labelsOf(this.subject);
    if (this.typed !== null) storage.remove(this.storageKey);
    this.typed = null;
    this.unread = false;
    if (typeof labels === "string") this.written.value = { text: labels };
    const request = typeof labels === "string" ? { graph: labels } : { frames: labels };
    return this.ask(request, (answer) => this.show(answer));
  }

  type(text: string): void {
    this.stop();
    this.typed = text;
    storage.write(this.storageKey, { text, over: this.known } satisfies Unfinished);
    this.unread = true;
    this.behind.value = true;
    this.timer = window.setTimeout(() => this.flush(), TYPING_PAUSE_MS);
  }

  /** Read what was typed without waiting for a pause. Resolves to whether all of it is kept. */
  async flush(): Promise<boolean> {
    if (this.typed === null || !this.unread) return this.typed === null;
    const frames = this.subject.mode === "frames" ? this.base : undefined;
    return this.ask({ graph: this.typed, frames }, (answer) => {
      this.unread = false;
      this.remarks.value = answer.remarks ?? [];
      if (answer.error) return;
      this.typed = null;
      storage.remove(this.storageKey);
      this.commit(answer);
    });
  }

  get hasUnkeptText(): boolean {
    return this.typed !== null;
  }

  /** Resolves to whether the edit was made. */
  async edit(edit: Edit): Promise<boolean> {
    const good = this.good.value;
    if (!good || this.behind.value) return false;
    const request = good.frames ? { frames: good.frames, edit } : { graph: good.graph, edit };
    return this.ask(request, (answer) => {
      this.show(answer);
      this.commit(answer);
    });
  }

  private get storageKey(): string {
    return this.subject.storageKey;
  }

  private stop(): void {
    window.clearTimeout(this.timer);
    this.call.abort();
  }

  private async ask(
    request: Omit<GraphRequest, "text">,
    use: (answer: GraphAnswer) => void,
  ): Promise<boolean> {
    this.stop();
    this.call = new AbortController();
    const { signal } = this.call;
    const { project, text } = this.subject;
    this.behind.value = true;
    try {
      const path = `/api/projects/${project}/graph`;
      const answer = await api<GraphAnswer>("POST", path, { ...request, text }, { signal });
      if (signal.aborted) return false;
      batch(() => {
        this.trouble.value = "";
        this.fault.value = answer.error ?? null;
        this.behind.value = Boolean(answer.error);
        if (!answer.error) this.good.value = answer;
        use(answer);
      });
      return !answer.error;
    } catch (error) {
      if (signal.aborted) return false;
      if (!(error instanceof ApiError)) throw error;
      this.trouble.value = error.message;
      if (request.edit) this.behind.value = false;
      else if (error.temporary) {
        this.timer = window.setTimeout(() => this.ask(request, use), RETRY_MS);
      }
      return false;
    }
  }

  private show(answer: GraphAnswer): void {
    this.remarks.value = [];
    this.base = answer.frames ?? [];
    if (answer.graph !== undefined) this.written.value = { text: answer.graph };
  }

  private commit(answer: GraphAnswer): void {
    const labels = answer.frames ?? (answer.graph?.trim() ? answer.graph : "");
    if (fingerprint(labels) === this.known) return;
    this.known = fingerprint(labels);
    if (typeof labels === "string") this.subject.onGraph(labels);
    else this.subject.onFrames(labels);
  }
}
