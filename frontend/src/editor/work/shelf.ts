/** Work that the server has not yet acknowledged, kept in the browser. */
import { storage } from "../../storage";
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

  /** Oldest first. */
  all(): [key: string, parcel: Parcel][] {
    return storage
      .keys(this.prefix)
      .flatMap((key): [string, Parcel][] => {
        const parcel = storage.read<Parcel>(key);
        return parcel ? [[key, parcel]] : [];
      })
      .sort(([, a], [, b]) => a.written - b.written);
  }
}
