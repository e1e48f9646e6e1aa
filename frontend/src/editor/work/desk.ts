/** The run of work: which dialogue is open, which comes next, and what is still on its way out. */
import { batch, effect, signal, untracked } from "@preact/signals";
import { ApiError } from "../../api";
import { gettext } from "../../i18n";
import { Vocabulary } from "../model/vocabulary";
import { Advisor } from "./advisor";
import { Courier } from "./courier";
import { type Project, type Status, server, type Work } from "./server";
import { Sheet } from "./sheet";
import type { Shelf } from "./shelf";

export interface Open {
  sheet: Sheet;
  advisor: Advisor;
  courier: Courier;
  /** Accepts the current turn and goes on. */
  accept(): void;
}

const RETRY_MS = 2000;
const STATUS_MS = 30_000;
/** A longer pause between two actions is a break, not work. */
const LONGEST_PAUSE_MS = 60_000;

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export class Desk {
  readonly open = signal<Open | null>(null);
  /** Why nothing is open. */
  readonly idle = signal<"loading" | "offline" | "finished" | ApiError>("loading");
  readonly status = signal<Status | null>(null);
  /** Couriers of dialogues that are no longer open, until the server has their work. */
  readonly outbox = signal<Courier[]>([]);
  private readonly vocabulary: Vocabulary;
  private upcoming: Work | null = null;
  private errand = 0;
  private clock = { seconds: 0, tick: 0 };
  private unsaved = false;
  private stopWatching = () => {};

  constructor(
    readonly project: Project,
    private readonly shelf: Shelf,
  ) {
    this.vocabulary = new Vocabulary(project.schema, project.values);
  }

  async start(assignment?: number, turn?: number): Promise<void> {
    addEventListener("pagehide", () => this.save());
    addEventListener("beforeunload", (event) => {
      this.save();
      if (this.couriers().some(({ safe }) => !safe.value)) event.preventDefault();
    });
    for (const action of ["keydown", "pointerdown"])
      addEventListener(action, () => this.tick(), true);
    setInterval(() => this.readStatus(), STATUS_MS);
    for (const [key, parcel] of this.shelf.all()) {
      const courier = Courier.resume(key, parcel);
      this.outbox.value = [...this.outbox.value, courier];
      await courier.send();
    }
    await (assignment ? this.visit(assignment) : this.advance());
    if (turn !== undefined) this.open.value?.sheet.goNear(turn);
  }

  /** Shows the next dialogue at once; the submit follows it to the server. */
  submit(): void {
    this.save(true);
    this.moveOn();
  }

  async skip(reason: string): Promise<void> {
    const { courier } = this.open.value as Open;
    this.save();
    await courier.send();
    await server.skip(courier.assignment, reason);
    courier.discard();
    this.moveOn();
  }

  /** The server moves the spans of the draft, so it must hold the draft first. */
  async correctText(turn: number, text: string): Promise<void> {
    const { sheet, courier } = this.open.value as Open;
    this.save();
    await courier.send();
    if (courier.parcel) throw new Error(gettext("Your labels must be saved first."));
    await server.correct(this.project.slug, sheet.work.key, turn, text);
    this.show(await server.work(courier.assignment));
    this.open.value?.sheet.goNear(turn);
  }

  /** Opens one's own earlier work. */
  visit(assignment: number): Promise<void> {
    return this.runErrand(
      () => server.work(assignment),
      (work) => {
        history.replaceState(null, "", `?assignment=${assignment}`);
        this.show(work);
      },
    );
  }

  /** Settles a conflict in favour of this page; if it was a submit that met it, work moves on. */
  keepOurs(theirs: Work): void {
    const { courier } = this.open.value as Open;
    const submitting = courier.parcel?.submit;
    courier.overwrite(theirs);
    if (submitting) this.moveOn();
  }

  /** Settles a conflict in favour of the server, which has set this page's version aside. */
  takeTheirs(theirs: Work): void {
    this.unsaved = false;
    this.open.value?.courier.discard();
    this.show(theirs);
  }

  /** After a manager corrected the text: the server's version of those turns, ours of the rest. */
  takeNewText(theirs: Work): void {
    const ours = (this.open.value as Open).sheet.dialogue().turns;
    const turns = theirs.dialogue.turns.map((turn, index) => {
      const own = ours[index];
      return own?.text === turn.text ? own : { ...turn, state: own?.state, checked: false };
    });
    this.takeTheirs({ ...theirs, dialogue: { ...theirs.dialogue, turns } });
    this.unsaved = true;
    this.save();
  }

  advance(): Promise<void> {
    const { slug } = this.project;
    return this.runErrand(
      async () => {
        // Until a submit has arrived, `next` would hand the same dialogue back.
        for (const courier of this.outbox.value) {
          if (courier.delivery.value.state !== "refused") await courier.send();
          if (courier.delivery.value.state === "offline") throw new ApiError("", 0);
        }
        return server.next(slug);
      },
      async (work, stillWanted) => {
        const sheet = this.open.value?.sheet;
        if (work && sheet?.work.assignment === work.assignment) sheet.refresh(work.dialogue, -1);
        else if (!sheet?.revision.value) this.show(work);
        const upcoming = work && (await server.prefetch(slug).catch(() => null));
        if (stillWanted()) this.upcoming = upcoming;
      },
    );
  }

  couriers(): Courier[] {
    const open = this.open.value;
    return [...this.outbox.value, ...(open ? [open.courier] : [])];
  }

  private moveOn(): void {
    const closing = this.open.value?.sheet.work.assignment;
    const revisited = new URLSearchParams(location.search).has("assignment");
    const upcoming = revisited || this.upcoming?.assignment === closing ? null : this.upcoming;
    this.upcoming = null;
    history.replaceState(null, "", location.pathname);
    batch(() => {
      this.show(upcoming);
      this.idle.value = "loading";
    });
    this.advance();
  }

  /** Keeps trying while the server is away. A later errand replaces an earlier one. */
  private async runErrand<Answer>(
    fetch: () => Promise<Answer>,
    use: (answer: Answer, stillWanted: () => boolean) => void | Promise<void>,
  ): Promise<void> {
    const errand = ++this.errand;
    const stillWanted = () => errand === this.errand;
    while (stillWanted()) {
      try {
        const answer = await fetch();
        this.readStatus();
        if (stillWanted()) await use(answer, stillWanted);
        return;
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        this.idle.value = error.temporary ? "offline" : error;
        if (!error.temporary) return;
        await pause(RETRY_MS);
      }
    }
  }

  private show(work: Work | null): void {
    this.save();
    this.stopWatching();
    const undelivered = this.couriers().filter(({ parcel }) => parcel);
    const held = undelivered.findLast(({ assignment }) => assignment === work?.assignment);
    batch(() => {
      this.outbox.value = undelivered.filter((courier) => courier !== held);
      this.idle.value = "finished";
      this.open.value = work && this.unfold(work, held);
    });
  }

  /** Work that the server has not taken is newer than the server's copy, and comes first. */
  private unfold(work: Work, held?: Courier): Open {
    const { dialogue, seconds } = held?.parcel ?? work;
    const suggestion = work.suggestion ?? work.dialogue;
    const sheet = new Sheet({ ...work, dialogue, suggestion }, this.project, this.vocabulary);
    const advisor = new Advisor(sheet);
    this.clock = { seconds, tick: performance.now() };
    const stopAdvising = advisor.watch();
    const stopSaving = effect(() => {
      if (!sheet.revision.value) return;
      this.unsaved = true;
      untracked(() => {
        if (courier.delivery.value.state === "saved") courier.delivery.value = { state: "saving" };
      });
      // After the paint: writing out a long dialogue must not hold up the key that changed it.
      setTimeout(() => this.save(), 50);
    });
    this.stopWatching = () => {
      stopAdvising();
      stopSaving();
    };
    const courier =
      held ?? new Courier(work.assignment, work.version, this.shelf.keyFor(work.assignment));
    const accept = () =>
      batch(() => {
        sheet.markAccepted([sheet.cursor.value]);
        if (sheet.isSingle) this.submit();
        else sheet.step(1);
      });
    return { sheet, advisor, courier, accept };
  }

  private save(submit = false): void {
    const open = this.open.peek();
    if (open && (this.unsaved || submit)) {
      open.courier.post(open.sheet.dialogue(), Math.round(this.clock.seconds * 10) / 10, submit);
    }
    this.unsaved = false;
  }

  private tick(): void {
    const now = performance.now();
    const seconds = Math.min(now - this.clock.tick, LONGEST_PAUSE_MS) / 1000;
    this.clock = { seconds: this.clock.seconds + seconds, tick: now };
  }

  private async readStatus(): Promise<void> {
    this.status.value = await server.status(this.project.slug).catch(() => this.status.value);
  }
}
