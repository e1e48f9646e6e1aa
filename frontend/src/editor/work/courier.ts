/**
 * Carries one assignment's drafts and its submit to the server, in order, until they arrive.
 *
 * Whatever is not yet acknowledged also lies on the shelf, so a closed tab loses nothing.
 */
import { signal } from "@preact/signals";
import { ApiError } from "../../api";
import { storage } from "../../storage";
import type { Dialogue } from "../../types";
import { fingerprint } from "../model/labels";
import { server, type Work } from "./server";
import type { Parcel } from "./shelf";

export type Delivery =
  { state: "saved" | "saving" | "offline" } | { state: "refused"; error: ApiError; theirs?: Work };

const DRAFT_DELAY_MS = 400;
const RETRY_MS = 2000;

export class Courier {
  readonly delivery = signal<Delivery>({ state: "saved" });
  /** False while there is work that neither the server nor the browser's storage holds. */
  readonly safe = signal(true);
  parcel?: Parcel;
  private sent: string[] = [];
  private timer?: number;
  private trip?: Promise<void>;

  constructor(
    readonly assignment: number,
    private version: number,
    private readonly key: string,
  ) {}

  /** Takes over what an earlier page left on the shelf. */
  static resume(key: string, parcel: Parcel): Courier {
    const courier = new Courier(parcel.assignment, parcel.base, key);
    courier.parcel = parcel;
    courier.sent = parcel.sent;
    return courier;
  }

  post(dialogue: Dialogue, seconds: number, submit: boolean): void {
    const { assignment, version: base, sent } = this;
    this.parcel = { assignment, dialogue, base, seconds, submit, sent, written: Date.now() };
    this.store();
    const { value } = this.delivery;
    // Only the person can settle a conflict. Any other refusal may be cured by this very change.
    if (value.state === "refused" && value.theirs) return;
    if (value.state !== "offline") this.delivery.value = { state: "saving" };
    this.sendIn(submit ? 0 : DRAFT_DELAY_MS);
  }

  /** Resolves when the attempt is over, whatever came of it. */
  send(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.trip ??= this.travel().finally(() => {
      this.trip = undefined;
    });
    return this.trip;
  }

  /** Settles a conflict in favour of what is on this page. */
  overwrite(theirs: Work): void {
    this.version = theirs.version;
    this.delivery.value = { state: "saving" };
    this.send();
  }

  discard(): void {
    clearTimeout(this.timer);
    this.parcel = undefined;
    this.store();
    this.delivery.value = { state: "saved" };
  }

  private sendIn(delay: number): void {
    if (delay) this.timer ??= setTimeout(() => this.send(), delay);
    else this.send();
  }

  private store(): void {
    if (this.parcel) Object.assign(this.parcel, { base: this.version, sent: this.sent });
    else storage.remove(this.key);
    this.safe.value = !this.parcel || storage.write(this.key, this.parcel);
  }

  private async travel(): Promise<void> {
    while (this.parcel) {
      const parcel = this.parcel;
      const { dialogue, seconds, submit } = parcel;
      this.sent = [...new Set([...this.sent, fingerprint(dialogue)])].slice(-50);
      this.store();
      try {
        const call = submit ? server.submit : server.draft;
        const answer = await call(this.assignment, { dialogue, seconds, base: this.version });
        this.version = answer.version;
        this.sent = [];
        if (this.parcel === parcel) this.parcel = undefined;
        this.store();
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        if (!this.recover(error)) return;
      }
    }
    this.delivery.value = { state: "saved" };
  }

  /** Whether to try again at once. */
  private recover(error: ApiError): boolean {
    const theirs = error.body.work as Work | undefined;
    const isOurs = theirs && this.sent.includes(fingerprint(theirs.dialogue));
    if (error.code === "conflict" && isOurs && theirs.version !== this.version) {
      this.version = theirs.version;
      return true;
    }
    if (error.temporary) {
      this.delivery.value = { state: "offline" };
      this.sendIn(RETRY_MS);
    } else {
      this.delivery.value = { state: "refused", error, theirs };
    }
    return false;
  }
}
