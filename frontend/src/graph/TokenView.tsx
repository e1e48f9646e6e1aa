import { signal } from "@preact/signals";
import { useEffect, useId, useState } from "preact/hooks";
import { api } from "../api";
import { gettext, interpolate, ngettext } from "../i18n";
import type { Frame } from "../types";
import "./tokens.css";

type Projection = "multilabel" | "convlab" | "plain";
type Reason = "overlap" | "no_span" | "value" | "intent";

interface Tagging {
  sentence: string[];
  tokens: { text: string; start: number; tags: string[] }[];
  dropped: { frame: Frame; reason: Reason }[];
}

const RETRY_MS = 2000;

/** Outlives the view, so that the choice holds from turn to turn. */
const projection = signal<Projection>("multilabel");

export function TokenView(props: { project: string; text: string; frames: Frame[] }) {
  const { project, text, frames } = props;
  const group = useId();
  const [answer, setAnswer] = useState<{ text: string; tagging?: Tagging; trouble?: string }>();
  const request = { text, frames, projection: projection.value };

  useEffect(() => {
    const call = new AbortController();
    let timer: number | undefined;
    const ask = () =>
      api<Tagging>("POST", `/api/projects/${project}/tokens`, request, {
        signal: call.signal,
      }).then(
        (tagging) => call.signal.aborted || setAnswer({ text, tagging }),
        (error) => {
          if (call.signal.aborted) return;
          setAnswer({ text, trouble: error.message });
          if (error.temporary) timer = window.setTimeout(ask, RETRY_MS);
        },
      );
    ask();
    return () => {
      call.abort();
      window.clearTimeout(timer);
    };
  }, [project, JSON.stringify(request)]);

  const choices: [Projection, string][] = [
    ["multilabel", gettext("Multi-label")],
    ["convlab", gettext("ConvLab")],
    ["plain", gettext("Plain")],
  ];
  const { tagging, trouble } = answer?.text === text ? answer : { tagging: null, trouble: "" };
  return (
    <div class="token-view">
      <div class="token-switch" role="radiogroup" aria-label={gettext("Projection")}>
        {choices.map(([value, title]) => (
          <label key={value}>
            <input
              type="radio"
              name={group}
              checked={projection.value === value}
              onChange={() => {
                projection.value = value;
              }}
            />
            {title}
          </label>
        ))}
      </div>
      {tagging && (
        <ol class="token-list" aria-label={gettext("Tokens and their tags")} dir={direction(text)}>
          <Token text="[CLS]" tags={tagging.sentence} />
          {tagging.tokens.map(({ text, start, tags }) => (
            <Token key={start} text={text} tags={tags} />
          ))}
        </ol>
      )}
      <div class="token-dropped" role="status">
        {trouble || (tagging && <Dropped dropped={tagging.dropped} />)}
      </div>
    </div>
  );
}

/** `dir="auto"` would go by the Latin letters of the first tag. */
const direction = (text: string): "rtl" | "ltr" =>
  /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u.test(text) ? "rtl" : "ltr";

function Token({ text, tags }: { text: string; tags: string[] }) {
  return (
    <li data-tagged={tags.length > 0}>
      <bdi class="token-text">{text}</bdi>
      {(tags.length ? tags : ["O"]).map((tag) => (
        <bdi key={tag} class="token-tag">
          {tag}
        </bdi>
      ))}
    </li>
  );
}

function Dropped({ dropped }: Pick<Tagging, "dropped">) {
  if (!dropped.length) return <p>{gettext("These tags hold every frame.")}</p>;
  const reasons: Record<Reason, string> = {
    overlap: gettext("it overlaps another span"),
    no_span: gettext("it has no span"),
    value: gettext("its value differs from the tagged text"),
    intent: gettext("the tags don't say which intent it belongs to"),
  };
  const heading = ngettext(
    "This projection loses all or part of %(count)s frame:",
    "This projection loses all or part of %(count)s frames:",
    dropped.length,
  );
  return (
    <>
      <p>{interpolate(heading, { count: dropped.length })}</p>
      <ul>
        {dropped.map(({ frame, reason }, index) => (
          <li key={index}>
            <bdi>
              {[frame.intent, frame.slot].filter(Boolean).join(" ")}
              {frame.value !== undefined && ` = ${frame.value}`}
            </bdi>
            {`: ${reasons[reason]}`}
          </li>
        ))}
      </ul>
    </>
  );
}
