/** Work that the server has not yet acknowledged, kept in the browser. */
import type { Save } from "./server";

export interface Parcel extends Save {
  assignment: number;
  submit: boolean;
  /** Fingerprints of saves that may have arrived although no answer came back. */
  sent: string[];
  written: number;
}

/** Each page writes under keys of its own, so that two tabs never overwrite each other. */
export class Shelf {
  private readonly prefix: string;
  private readonly page = crypto.getRandomValues(new Uint32Array(2)).join("");

  constructor(user: string, project: string) {
    this.prefix = `dialoom:${user}:${project}:`;
  }

  keyFor(assignment: number): string {
    return `${this.prefix}${assignment}:${this.page}`;
  }

  /** False if the browser's storage is full or switched off. */
  put(key: string, parcel: Parcel): boolean {
    try {
      localStorage.setItem(key, JSON.stringify(parcel));
      return true;
    } catch {
      return false;
    }
  }

  drop(key: string): void {
    try {
      localStorage.removeItem(key);
    } catch {
      // Without storage nothing was kept.
    }
  }

  /** Oldest first. */
  all(): [key: string, parcel: Parcel][] {
    try {
      return Object.keys(localStorage)
        .filter((key) => key.startsWith(this.prefix))
        .map((key): [string, Parcel] => [key, JSON.parse(localStorage.getItem(key) ?? "")])
        .sort(([, a], [, b]) => a.written - b.written);
    } catch {
      return [];
    }
  }
}
