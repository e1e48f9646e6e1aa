/** A turn's frames and its state change, as a line of buttons. */
import type { ComponentChildren } from "preact";
import { gettext } from "../../i18n";
import type { Frame, Value } from "../../types";
import {
  domainItem,
  type Focus,
  frameGroups,
  frameItem,
  type Item,
  sameFocus,
  slotItem,
} from "../model/doubt";
import type { Labels } from "../model/labels";
import { type SlotKey, spellings, splitKey } from "../model/state";

interface Props {
  labels: Labels;
  change: [SlotKey, Value | null][];
  /** Absent on every turn but the current one. */
  focus?: Focus;
  showsDomain: boolean;
  select(focus: Focus): void;
  remove(alone: boolean): void;
}

export const itemClass = ({ decided, doubtful }: Item): string =>
  `${decided ? "decided" : "suggested"}${doubtful ? " doubtful" : ""}`;

export const percent = (score: number): string => `${Math.round(score * 100)}%`;

export function ValueText({ value }: { value: Value | null }) {
  if (value === null) return <i class="value unset">{gettext("none")}</i>;
  const [first, ...others] = spellings(value);
  return (
    <bdi class="value" title={others.join(", ") || undefined}>
      {first}
    </bdi>
  );
}

/** Where the frame's span lies, for whoever reads the page by program. */
export const spanAttribute = ({ start, end }: Frame) =>
  start === undefined ? undefined : `${start}-${end}`;

export function Chips({ labels, change, focus, showsDomain, select, remove }: Props) {
  const chip = (item: Item, kind: string, children: ComponentChildren, span?: string) => {
    const selected = !!focus && sameFocus(focus, item.focus);
    const standing = item.doubtful ? gettext("doubtful") : !item.decided && gettext("suggested");
    return (
      <span
        class={`chip ${kind} ${itemClass(item)}${selected ? " selected" : ""}`}
        data-span={span}
      >
        <button
          type="button"
          tabIndex={-1}
          title={item.decided || item.score === undefined ? undefined : percent(item.score)}
          onClick={() => select(item.focus)}
        >
          {children}
          {standing && <span class="visually-hidden">{` (${standing})`}</span>}
        </button>
        {selected && kind !== "active" && (
          <button
            type="button"
            class="remove"
            tabIndex={-1}
            aria-label={gettext("Remove")}
            onClick={(event) => remove(event.shiftKey)}
          >
            ×
          </button>
        )}
      </span>
    );
  };

  const acts = frameGroups(labels).map((group) => {
    const { intent, domain } = group[0] as Frame;
    return (
      <span class="group act" key={`${intent} ${domain}`}>
        {domain && <bdi class="heading service">{domain}</bdi>}
        {intent && group.some(({ slot }) => slot) && (
          <button
            type="button"
            class={`heading intent${focus?.kind === "intent" && focus.intent === intent ? " selected" : ""}`}
            tabIndex={-1}
            onClick={() => select({ kind: "intent", intent })}
          >
            {intent}
          </button>
        )}
        {group.map((frame) =>
          chip(
            frameItem(labels, frame),
            "frame",
            frame.slot ? (
              <>
                <bdi class="slot">{frame.slot}</bdi> <ValueText value={frame.value ?? ""} />
              </>
            ) : (
              <bdi class="intent">{frame.intent}</bdi>
            ),
            spanAttribute(frame),
          ),
        )}
      </span>
    );
  });

  const domains = [...new Set(change.map(([key]) => splitKey(key)[0]))];
  const changes = domains.map((domain) => (
    <span class="group change" key={domain}>
      <bdi class="heading domain">{domain}</bdi>
      {change
        .filter(([key]) => splitKey(key)[0] === domain)
        .map(([key, value]) =>
          chip(
            slotItem(labels, key, value),
            "setting",
            <>
              <bdi class="slot">{splitKey(key)[1]}</bdi> = <ValueText value={value} />
            </>,
          ),
        )}
    </span>
  ));

  const activeDomain = showsDomain && (
    <span class="group active-domain">
      {chip(
        domainItem(labels),
        "active",
        <>
          <span class="slot">{gettext("active domain")}</span> <ValueText value={labels.domain} />
        </>,
      )}
    </span>
  );
  return (
    <>
      {acts.length > 0 && <div class="chips">{acts}</div>}
      {(changes.length > 0 || activeDomain) && (
        <div class="chips state-line">
          {changes.length > 0 && <span class="heading lead">{gettext("state")}</span>}
          {changes}
          {activeDomain}
        </div>
      )}
    </>
  );
}
