/** The state after the current turn, one dropdown a slot, with that turn's change standing out. */
import { useState } from "preact/hooks";
import { gettext, interpolate } from "../../i18n";
import { slotItem } from "../model/doubt";
import { type Context, isOutsideList } from "../model/edits";
import { isChecked, isImported } from "../model/labels";
import { equivalent, flatten, preferred } from "../model/state";
import type { StateSlot } from "../model/vocabulary";
import type { Open } from "../work/desk";
import { itemClass, ValueText } from "./Chips";
import { Picker } from "./Picker";

interface RowProps {
  open: Open;
  index: number;
  context: Context;
  slot: StateSlot;
}

function SlotRow({ open, index, context, slot: { key, slot } }: RowProps) {
  const { sheet } = open;
  const focus = sheet.focus.value;
  const selected = focus.kind === "slot" && focus.key === key;
  const expanded = selected && !!focus.inPanel;
  const [old, value] = [context.before.get(key), context.after.get(key) ?? null];
  const changed = !equivalent(old, value);
  const item = slotItem(context.labels, key, value);
  const isClosed = slot.type === "categorical" || slot.type === "boolean";
  const unlisted = (changed || isClosed) && isOutsideList(context, key, value);
  const setter = sheet.turns.value.findLast(({ change }, at) => at < index && change?.has(key));
  const isGuess =
    value !== null &&
    !!setter &&
    !isChecked(setter) &&
    !isImported(setter) &&
    !isChecked(context.labels);
  const classes = [
    "slot-row",
    changed ? `changed ${itemClass(item)}` : isGuess && "unchecked",
    selected && "selected",
  ];
  return (
    <li>
      <button
        type="button"
        class={classes.filter(Boolean).join(" ")}
        title={slot.description}
        aria-haspopup="listbox"
        aria-expanded={expanded}
        onClick={() =>
          sheet.goTo(index, expanded ? undefined : { kind: "slot", key, inPanel: true })
        }
      >
        <span class="delta" aria-hidden>
          {changed && (old === undefined ? "+" : value === null ? "−" : "±")}
        </span>
        <bdi class="slot">{slot.name}</bdi>
        <span class="values">
          {changed && old !== undefined && <del>{preferred(old)}</del>}{" "}
          {value !== null || changed ? <ValueText value={value} /> : <span aria-hidden>–</span>}{" "}
          {unlisted && <span class="badge warn">{gettext("not in the list")}</span>}
          {isGuess && !changed && <span class="visually-hidden">{gettext("suggested")}</span>}
          {changed && <span class="visually-hidden">{gettext("changed in this turn")}</span>}
        </span>
      </button>
      {expanded && <Picker open={open} />}
    </li>
  );
}

export function StatePanel({ open }: { open: Open }) {
  const { sheet, advisor } = open;
  const [unfolded, setUnfolded] = useState<ReadonlyMap<string, boolean>>(new Map());
  const isUsers = (at: number) => sheet.work.dialogue.turns[at]?.speaker === "user";
  const stops = sheet.stops().filter(isUsers);
  const index = stops.findLast((at) => at <= sheet.cursor.value) ?? stops[0];
  if (index === undefined) return null;
  const candidates = advisor.candidates.value;
  const context = sheet.context(index, flatten(candidates?.turn === index ? candidates.state : {}));
  const { labels, before, after, vocabulary } = context;
  const focus = sheet.focus.value;
  const domains = [...vocabulary.domains].map((name) => {
    const slots = [...vocabulary.slots.values()].filter(({ domain }) => domain === name);
    const inUse = slots.filter(
      ({ key }) =>
        after.has(key) || before.has(key) || (focus.kind === "slot" && focus.key === key),
    );
    const isActive = name === labels.domain;
    const isFull = unfolded.get(name) ?? (isActive || vocabulary.domains.size === 1);
    return { name, isActive, isFull, slots: isFull ? slots : inUse };
  });
  const toggle = (name: string, full: boolean) => setUnfolded(new Map(unfolded).set(name, full));
  const activate = (domain: string) => {
    sheet.goTo(index);
    sheet.edit({ domain });
  };
  const shown = domains.filter(({ slots }) => slots.length);
  return (
    <section class="state" aria-labelledby="state-title">
      <h2 id="state-title">{interpolate(gettext("State after turn %(n)s"), { n: index })}</h2>
      {shown
        .toSorted((a, b) => +b.isActive - +a.isActive)
        .map(({ name, isActive, isFull, slots }) => (
          <div class="state-domain" key={name}>
            <h3>
              <button
                type="button"
                class="fold"
                aria-expanded={isFull}
                onClick={() => toggle(name, !isFull)}
              >
                {name}
              </button>
              {isActive ? (
                <span class="badge">{gettext("active")}</span>
              ) : (
                <button type="button" class="activate" onClick={() => activate(name)}>
                  {gettext("make active")}
                </button>
              )}
            </h3>
            <ul>
              {slots.map((slot) => (
                <SlotRow key={slot.key} {...{ open, index, context, slot }} />
              ))}
            </ul>
          </div>
        ))}
      <p class="other-domains">
        {domains
          .filter(({ slots }) => !slots.length)
          .map(({ name }) => (
            <button
              type="button"
              class="fold"
              key={name}
              aria-expanded={false}
              onClick={() => toggle(name, true)}
            >
              {name}
            </button>
          ))}
      </p>
      {!domains.length && (
        <p class="muted">{gettext("No slots yet. Under a turn, type: domain slot = value")}</p>
      )}
    </section>
  );
}
