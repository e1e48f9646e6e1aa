/** Says in one line all that a choice would change. */
import { gettext, interpolate } from "../../i18n";
import type { Frame, Value } from "../../types";
import type { Choice } from "../choices/choice";
import { type Context, isOutsideList } from "../model/edits";
import { spanOf } from "../model/labels";
import { equivalent, type SlotKey, splitKey } from "../model/state";
import { fold, type Utterance } from "../model/text";
import { percent, spanAttribute, ValueText } from "./Chips";

function sourceName(source: string): string {
  if (source.startsWith("slot:")) {
    return interpolate(gettext("as %(slot)s"), { slot: source.slice(5).replace(".", " ") });
  }
  const names = new Map([
    ["goal", gettext("goal")],
    ["kb", gettext("KB")],
    ["conversation", gettext("conversation")],
    ["schema", gettext("known value")],
    ["earlier", gettext("unchanged")],
  ]);
  return names.get(source) ?? source;
}

/** The span's words when the value doesn't give them away, with the next word if they recur. */
function Place({ frame, utterance }: { frame: Frame; utterance: Utterance }) {
  const span = spanOf(frame);
  if (!span)
    return frame.slot && frame.value !== "?" ? <i class="place">{gettext("no span")}</i> : null;
  const text = utterance.slice(span);
  const recurs = fold(utterance.text).split(fold(text)).length > 2;
  if (!recurs && equivalent(text, frame.value)) return null;
  const [before, after] = [-1, 1].map(
    (step) => (recurs && utterance.neighbour(span, step)) || span,
  );
  return (
    <bdi class="place">
      {utterance.slice({ start: before?.start ?? 0, end: span.start })}
      <u>{text}</u>
      {utterance.slice({ start: span.end, end: after?.end ?? 0 })}
    </bdi>
  );
}

/** A linked effect follows from the decision, and Shift leaves it out. */
const effectClass = (kind: string, linked?: boolean) => `effect ${kind}${linked ? " linked" : ""}`;

function FrameText(props: {
  frame: Frame;
  utterance: Utterance;
  removed?: boolean;
  linked: boolean;
}) {
  const { frame, utterance, removed, linked } = props;
  const Tag = removed ? "del" : "ins";
  return (
    <Tag class={effectClass("frame", linked)} data-span={spanAttribute(frame)}>
      {removed && <span class="visually-hidden">{gettext("remove")} </span>}
      {frame.domain && <bdi class="service">{frame.domain}</bdi>}{" "}
      {frame.intent && <bdi class="intent">{frame.intent}</bdi>}{" "}
      {frame.slot && <bdi class="slot">{frame.slot}</bdi>}{" "}
      {frame.slot && <ValueText value={frame.value ?? ""} />}{" "}
      {!removed && <Place frame={frame} utterance={utterance} />}
    </Tag>
  );
}

function Setting(props: {
  slot: SlotKey;
  value: Value | null;
  valueOnly?: boolean;
  linked?: boolean;
}) {
  const [domain, name] = splitKey(props.slot);
  return (
    <span class={effectClass("setting", props.linked)}>
      <span class={props.valueOnly ? "visually-hidden" : undefined}>
        <bdi class="domain">{domain}</bdi> <bdi class="slot">{name}</bdi> ={" "}
      </span>
      <ValueText value={props.value} />
    </span>
  );
}

export function ChoiceText(props: { context: Context; choice: Choice; valueOnly: boolean }) {
  const { context, choice, valueOnly } = props;
  const shown = choice.current && !choice.slot ? (choice.alone ?? choice.edit) : choice.edit;
  const { add = [], remove = [], set = [], domain } = shown;
  const { utterance } = context;
  if (choice.opens) return <bdi class="effects opens">{choice.opens.title}</bdi>;
  const decision = choice.alone ?? choice.edit;
  const frames = [...add, ...remove].map((frame, at) => {
    const removed = at >= add.length;
    const linked = !(removed ? decision.remove : decision.add)?.includes(frame);
    return <FrameText key={frame} {...{ frame, utterance, removed, linked }} />;
  });
  const others = set
    .filter(([key]) => key !== choice.slot?.[0])
    .map(([slot, value]) => <Setting key={slot} {...{ slot, value }} linked={!!choice.alone} />);
  const main = choice.slot && (
    <Setting slot={choice.slot[0]} value={choice.slot[1]} valueOnly={valueOnly} />
  );
  const outside = !choice.score && set.some(([key, value]) => isOutsideList(context, key, value));
  return (
    <>
      <span class="effects">
        {main}
        {frames}
        {others}
        {!main && !frames.length && domain !== undefined && <ValueText value={domain} />}
      </span>
      <span class="about">
        {choice.remark && <i>{choice.remark}</i>}
        {choice.current && <span class="badge ok">{gettext("current")}</span>}
        {choice.novel && <span class="badge warn">{gettext("new name")}</span>}
        {outside && !choice.novel && <span class="badge warn">{gettext("not in the list")}</span>}
        <span class="source">{choice.sources?.map(sourceName).join(", ")}</span>
        {(choice.score ?? 0) >= 0.005 && <span class="score">{percent(choice.score ?? 0)}</span>}
      </span>
    </>
  );
}
