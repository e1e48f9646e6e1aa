/** The one field that takes every key, and the list of choices under it. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { gettext, interpolate } from "../../i18n";
import { acceptTurn, PROMPT_ID } from "../commands";
import type { Focus } from "../model/doubt";
import type { Context } from "../model/edits";
import { splitKey } from "../model/state";
import type { Open } from "../work/desk";
import { ChoiceText } from "./ChoiceText";

function invitation(
  { utterance, vocabulary, editsFrames, editsState }: Context,
  focus: Focus,
): string {
  const about = (text: string, name: string) => interpolate(text, { name });
  switch (focus.kind) {
    case "turn":
      if (editsFrames && !vocabulary.intents.size)
        return gettext("Drag over words to label them, or type them here");
      if (editsFrames) return gettext("Type a few letters of any label or value to add it");
      return editsState
        ? gettext("Type a slot or a value to set it")
        : gettext("Tab leads to the graph, and Esc back here");
    case "browse":
      if (focus.path.slot) return about(gettext("Value for %(name)s"), focus.path.slot);
      return focus.path.intent
        ? about(gettext("Slot of %(name)s"), focus.path.intent)
        : gettext("Intent to add");
    case "span":
      return about(gettext("Label for “%(name)s”"), utterance.slice(focus.span));
    case "frame":
      return about(
        gettext("Replace %(name)s, or type = and a value"),
        focus.frame.slot ?? focus.frame.intent ?? "",
      );
    case "intent":
      return about(gettext("Intent in place of %(name)s"), focus.intent);
    case "slot":
      return about(gettext("Value for %(name)s (Space before a number)"), splitKey(focus.key)[1]);
    case "domain":
      return gettext("Active domain");
  }
}

export function Picker({ open }: { open: Open }) {
  const { sheet, advisor } = open;
  const [index, focus, typed] = [sheet.cursor.value, sheet.focus.value, sheet.typed.value];
  const [choices, row] = [advisor.choices.value, advisor.row.value];
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!document.activeElement?.closest(".projection"))
      field.current?.focus({ preventScroll: true });
  }, []);
  useLayoutEffect(() => {
    if (typed || focus.kind !== "turn") {
      (list.current?.children[row] ?? list.current)?.scrollIntoView({ block: "nearest" });
    }
  }, [row, focus, typed]);
  if (!sheet.current) return null;
  const context = sheet.context(index);
  const label = invitation(context, focus);
  const inPanel = focus.kind === "slot" && focus.inPanel;
  const atRest = focus.kind === "turn" && !typed;
  const browses = context.editsFrames && context.vocabulary.intents.size > 0;
  const toggleBrowsing = () => sheet.goTo(index, atRest ? { kind: "browse", path: {} } : undefined);
  return (
    <div class="picker" data-busy={advisor.pending.value > 0}>
      <div class="prompt">
        <input
          id={PROMPT_ID}
          ref={field}
          type="text"
          dir="auto"
          role="combobox"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          maxLength={500}
          placeholder={label}
          aria-label={label}
          aria-describedby={`turn-${index} reading-${index}`}
          aria-autocomplete="list"
          aria-controls="choices"
          aria-expanded={choices.length > 0}
          aria-activedescendant={row < 0 ? undefined : `choice-${row}`}
          value={typed}
          onInput={(event) => advisor.type(event.currentTarget.value)}
        />
        {!inPanel && (browses || !atRest) && (
          <button type="button" class="quiet" tabIndex={-1} onClick={toggleBrowsing}>
            {atRest ? gettext("Add…") : gettext("Back")}
          </button>
        )}
        {!inPanel && (
          <button
            type="button"
            class="accept"
            tabIndex={-1}
            disabled={sheet.isLabelling}
            onClick={() => acceptTurn(open)}
          >
            {sheet.isSingle ? gettext("Accept and submit") : gettext("Accept")}{" "}
            {row < 0 && !sheet.isLabelling && <kbd aria-hidden>Enter</kbd>}
          </button>
        )}
      </div>
      {atRest && choices.length > 0 && (
        <p class="caption">{gettext("If it is wrong, the likeliest fixes:")}</p>
      )}
      <div
        id="choices"
        class="choices"
        role="listbox"
        aria-label={gettext("Choices")}
        ref={list}
        hidden={!choices.length}
      >
        {choices.map((choice, at) => (
          // biome-ignore lint/a11y: the field above has the focus and the keys
          <div
            key={at}
            id={`choice-${at}`}
            class="choice"
            role="option"
            aria-selected={at === row}
            onClick={(event) => advisor.pick(choice, event.shiftKey)}
          >
            <span class="key">
              {typed ? at === row && <kbd>↵</kbd> : at < 9 && <kbd>{at + 1}</kbd>}
            </span>
            <ChoiceText context={context} choice={choice} valueOnly={focus.kind === "slot"} />
          </div>
        ))}
      </div>
      {typed.trim() && !choices.length && (
        <p class="no-match muted" role="status">
          {gettext("Nothing new matches. For an exact value, type its slot, then = and the value.")}
        </p>
      )}
      <span class="visually-hidden" role="status">
        {focus.kind === "turn" ? "" : label}
      </span>
    </div>
  );
}
