/** A turn's text with its spans underlined and their labels set above the words. */
import type { ComponentChildren } from "preact";
import { frameItem } from "../model/doubt";
import { type Labels, spanOf } from "../model/labels";
import { length, overlap, type Span, type Utterance } from "../model/text";
import { itemClass } from "./Chips";

interface Props {
  utterance: Utterance;
  labels: Labels;
  /** The words that are selected, or that the highlighted choice would label. */
  highlight?: Span;
}

/** The place in the text that a point of a DOM selection stands for, in code points. */
export function offsetIn(text: Element, node: Node, offset: number): number {
  const lead = new Range();
  lead.selectNodeContents(text);
  const side = lead.comparePoint(node, offset);
  if (side < 0) return 0;
  if (side === 0) lead.setEnd(node, offset);
  const copy = lead.cloneContents();
  for (const label of copy.querySelectorAll("rt")) label.remove();
  return length(copy.textContent ?? "");
}

export function UtteranceView({ utterance, labels, highlight }: Props) {
  const marks = (labels.frames ?? [])
    .flatMap((frame) => {
      const span = spanOf(frame);
      return span ? [{ ...span, frame, item: frameItem(labels, frame) }] : [];
    })
    .sort((a, b) => a.start - b.start);

  const pieces = (start: number, end: number, over: typeof marks) => {
    const edges = [...over, ...(highlight ? [highlight] : [])].flatMap((s) => [s.start, s.end]);
    const cuts = [...new Set([start, ...edges.filter((at) => start < at && at < end), end])];
    return cuts
      .sort((a, b) => a - b)
      .slice(1)
      .map((to, index) => {
        const piece = { start: cuts[index] as number, end: to };
        const covering = over.filter((mark) => overlap(mark, piece));
        const item = (covering.find((mark) => mark.item.doubtful) ?? covering[0])?.item;
        const classes = [
          item && `span ${itemClass(item)}`,
          covering.length > 1 && "stacked",
          highlight && overlap(highlight, piece) && "highlight",
        ].filter(Boolean);
        const text = utterance.slice(piece);
        return classes.length ? (
          <mark key={piece.start} class={classes.join(" ")}>
            {text}
          </mark>
        ) : (
          text
        );
      });
  };

  // Spans that overlap share one ruby, which carries all of their labels.
  const clusters: (Span & { marks: typeof marks })[] = [];
  for (const mark of marks) {
    const last = clusters.at(-1);
    if (last && mark.start < last.end) {
      last.end = Math.max(last.end, mark.end);
      last.marks.push(mark);
    } else clusters.push({ start: mark.start, end: mark.end, marks: [mark] });
  }
  const parts: ComponentChildren[] = [];
  let done = 0;
  for (const cluster of clusters) {
    parts.push(
      pieces(done, cluster.start, []),
      <span class="labelled">
        <ruby>
          {pieces(cluster.start, cluster.end, cluster.marks)}
          <rt aria-hidden>
            {cluster.marks.map(({ frame }) => frame.slot ?? frame.intent).join(" · ")}
          </rt>
        </ruby>
      </span>,
    );
    done = cluster.end;
  }
  return (
    <p class="utterance" dir="auto">
      {parts}
      {pieces(done, utterance.length, [])}
    </p>
  );
}
