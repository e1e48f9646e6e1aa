import { gettext, interpolate } from "../../i18n";
import type { Value } from "../../types";
import { removeFocused } from "../commands";
import { isImported, type Labels, spanOf } from "../model/labels";
import { type SlotKey, splitKey } from "../model/state";
import type { Span, Utterance } from "../model/text";
import type { Open } from "../work/desk";
import { type Note, server } from "../work/server";
import type { Sheet } from "../work/sheet";
import { Chips } from "./Chips";
import { Picker } from "./Picker";
import { UtteranceView } from "./Utterance";

export interface TurnProps {
  open: Open;
  index: number;
  labels: Labels;
  change: [SlotKey, Value | null][];
  isCurrent: boolean;
  /** The slots whose fix in an earlier turn has just reached this one. */
  carried?: SlotKey[];
  notes: Note[];
}

export function NoteList({ sheet, notes }: { sheet: Sheet; notes: Note[] }) {
  // If the server is away the note stays, which says as much.
  const withdraw = (note: number) =>
    server.withdraw(sheet.work.assignment, note).then(
      () => {
        sheet.notes.value = sheet.notes.value.filter(({ id }) => id !== note);
      },
      () => {},
    );
  return (
    <>
      {notes.map(({ id, kind, text, author, removable }) => (
        <p key={id} class={`note ${kind}`}>
          <b>{kind === "flag" ? gettext("Flag") : gettext("Comment")}</b>{" "}
          {author && <bdi class="muted">{author}</bdi>} <bdi>{text}</bdi>
          {removable && (
            <button type="button" class="quiet" onClick={() => withdraw(id)}>
              {gettext("Remove")}
            </button>
          )}
        </p>
      ))}
    </>
  );
}

function standing(labels: Labels): [name: string, sign: string, text: string] {
  if (labels.stale?.size) return ["stale", "!", gettext("copies a value that was fixed")];
  if (labels.edited) return ["corrected", "✎", gettext("corrected")];
  if (!labels.accepted && isImported(labels)) return ["open", "↓", gettext("imported")];
  return labels.accepted
    ? ["accepted", "✓", gettext("accepted")]
    : ["open", "", gettext("not checked")];
}

function highlighted({ sheet, advisor }: Open): Span | undefined {
  const focus = sheet.focus.value;
  if (focus.kind === "span") return focus.span;
  const offered = advisor.choices.value[advisor.row.value]?.edit.add?.[0];
  return spanOf(offered ?? (focus.kind === "frame" ? focus.frame : {}));
}

export function TurnView(props: TurnProps) {
  const { open, index, labels, change, isCurrent, carried, notes } = props;
  const { sheet } = open;
  const { speaker } = labels.source;
  const annotated = sheet.isAnnotated(index);
  const focus = isCurrent ? sheet.focus.value : undefined;
  const hasState = speaker === "user" && sheet.layers.includes("state");
  const [name, sign, text] = standing(labels);
  const shown = annotated ? labels : { ...labels, frames: null };
  return (
    <li
      class={`turn ${speaker} ${annotated ? name : "context"}${isCurrent ? " current" : ""}`}
      data-turn={index}
      aria-current={isCurrent}
    >
      <div class="gutter" id={`turn-${index}`}>
        <span class="number">{index}</span>{" "}
        <span class="speaker">{speaker === "user" ? gettext("User") : gettext("System")}</span>
        {annotated && (
          <span class="sign" role="img" aria-label={text} title={text}>
            {sign}
          </span>
        )}
      </div>
      <div class="body">
        <div class="reading" id={`reading-${index}`}>
          <UtteranceView
            utterance={sheet.utterances[index] as Utterance}
            labels={shown}
            highlight={isCurrent ? highlighted(open) : undefined}
          />
          {annotated && (
            <Chips
              {...{ labels, change, focus }}
              showsDomain={hasState && isCurrent && sheet.vocabulary.domains.size > 1}
              select={(chosen) => sheet.goTo(index, chosen)}
              remove={(alone) => removeFocused(open, alone)}
            />
          )}
          {labels.graph && !isCurrent && <p class="penman">{labels.graph}</p>}
        </div>
        {carried && hasState && (
          <span class="carried">
            {interpolate(gettext("carries your fix of %(slots)s"), {
              slots: carried.map((key) => splitKey(key)[1]).join(", "),
            })}
          </span>
        )}
        <NoteList sheet={sheet} notes={notes.filter(({ turn }) => turn === index)} />
        {focus && !(focus.kind === "slot" && focus.inPanel) && <Picker open={open} />}
      </div>
    </li>
  );
}
