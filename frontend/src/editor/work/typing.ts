/** Penman text that has been typed, but is not yet part of a dialogue's labels. */
import { storage } from "../../storage";

export interface OpenText {
  readonly hasUnkeptText: boolean;
  /** Resolves to whether all of it is now kept. */
  flush(): Promise<boolean>;
}

export class Typing {
  /** The current turn's text, while the graph is open. */
  open: OpenText | null = null;
  private readonly prefix: string;

  constructor(project: string, assignment: number) {
    this.prefix = `dialoom-graph:${project}:${assignment}:`;
  }

  /** Where the browser's storage holds a turn's text. */
  keyFor(turn: number): string {
    return this.prefix + turn;
  }

  unfinishedTurns(): number[] {
    return storage.keys(this.prefix).map((key) => Number(key.slice(this.prefix.length)));
  }
}
