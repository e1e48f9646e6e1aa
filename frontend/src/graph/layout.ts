/** Where each box and arrow goes. */
import { Graph, layout, type Point } from "@dagrejs/dagre";
import { gettext } from "../i18n";
import type { Arrow, Box, Drawing, Mode } from "./protocol";

const LONGEST_LABEL = 30;
export const BOX_HEIGHT = 26;
export const ROLE_HEIGHT = 20;

interface Placed extends Point {
  id: string;
  /** The label, cut short if need be. */
  shown: string;
  width: number;
  /** The id of the part above this one in the tree. */
  parent?: string;
  level: number;
}
export interface PlacedBox extends Placed {
  box: Box;
  prefix: string;
  suffix: string;
}
export interface PlacedArrow extends Placed {
  arrow: Arrow;
  path: string;
}
export type Part = PlacedBox | PlacedArrow;

export interface Layout {
  width: number;
  height: number;
  /** In reading order: a box, then each of its arrows, followed by what that leads to. */
  parts: Part[];
}

const ruler = document.createElement("canvas").getContext("2d");

function measure(text: string, font: string): number {
  if (!ruler) return text.length * 8;
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return Math.ceil(ruler.measureText(text).width);
}

function shorten(label: string): string {
  const points = [...label];
  return points.length > LONGEST_LABEL ? `${points.slice(0, LONGEST_LABEL - 1).join("")}…` : label;
}

export function boxLabel({ kind, label }: Box): string {
  if (kind === "span" || kind === "name") return `“${label}”`;
  return kind === "value" && !label ? gettext("no value") : label;
}

function placeBox(box: Box, level: number, parent?: string): PlacedBox {
  const shown = boxLabel({ ...box, label: shorten(box.label) });
  const prefix = box.kind === "concept" ? `${shorten(box.id)} / ` : "";
  const suffix = box.kind === "span" && box.note ? ` ← ${shorten(box.note)}` : "";
  const width = Math.max(measure(prefix + shown + suffix, "500 13px") + 16, BOX_HEIGHT);
  return { id: box.id, box, shown, prefix, suffix, width, level, parent, x: 0, y: 0 };
}

function placeArrow(arrow: Arrow, level: number): PlacedArrow {
  const shown = `:${shorten(arrow.role)}`;
  const width = Math.max(measure(shown, "12px") + 8, ROLE_HEIGHT);
  return { id: arrow.id, arrow, shown, width, level, parent: arrow.source, path: "", x: 0, y: 0 };
}

function readingOrder({ boxes, arrows }: Drawing): Part[] {
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const visit = (box: Box | undefined, level: number, parent?: string): Part[] =>
    box
      ? [
          placeBox(box, level, parent),
          ...arrows
            .filter((arrow) => arrow.source === box.id)
            .flatMap((arrow) => [
              placeArrow(arrow, level + 1),
              ...(arrow.reentrant ? [] : visit(byId.get(arrow.target), level + 2, arrow.id)),
            ]),
        ]
      : [];
  return visit(boxes[0], 1);
}

/** A curve through the points that leaves and meets each of them along the ranks. */
function curve(points: Point[], sideways: boolean): string {
  const steps = points.map((to, index) => {
    const from = points[index - 1];
    if (!from) return `M${to.x},${to.y}`;
    const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
    const bends = sideways ? `${x},${from.y} ${x},${to.y}` : `${from.x},${y} ${to.x},${y}`;
    return `C${bends} ${to.x},${to.y}`;
  });
  return steps.join(" ");
}

/** Frames are shallow with long labels, so they run sideways. Other graphs run downwards. */
export function layOut(drawing: Drawing, mode: Mode): Layout {
  const parts = readingOrder(drawing);
  if (!parts.length) return { width: 0, height: 0, parts };
  const sideways = mode === "frames";
  const graph = new Graph({ multigraph: true });
  graph.setGraph({
    rankdir: sideways ? "LR" : "TB",
    nodesep: sideways ? 8 : 14,
    edgesep: 6,
    ranksep: 30,
    marginx: 16,
    marginy: 12,
  });
  // Ids are the user's variables, which must not become keys of dagre's plain objects.
  const key = (id: string) => `id ${id}`;
  const boxes = new Map<string, PlacedBox>();
  for (const part of parts) {
    if (!("box" in part)) continue;
    boxes.set(part.id, part);
    graph.setNode(key(part.id), { width: part.width, height: BOX_HEIGHT });
  }
  for (const part of parts) {
    if (!("arrow" in part)) continue;
    const { source, target, reentrant } = part.arrow;
    const label = { width: part.width, height: ROLE_HEIGHT, labelpos: "c" };
    graph.setEdge(key(source), key(target), { ...label, weight: reentrant ? 1 : 4 }, key(part.id));
  }
  // A graph reads best in the order of its text, unless that leaves many arrows to cross.
  const tangled = drawing.arrows.filter((arrow) => arrow.reentrant).length > 2;
  layout(graph, { disableOptimalOrderHeuristic: !tangled });

  for (const part of boxes.values()) {
    const { x, y } = graph.node(key(part.id));
    Object.assign(part, { x, y });
  }
  const port = (id: string, towards: Point): Point => {
    const { x, y, width } = boxes.get(id) ?? { ...towards, width: 0 };
    if (sideways) return { x: x + (Math.sign(towards.x - x) * width) / 2, y };
    const lean = Math.max(-width / 3, Math.min(width / 3, (towards.x - x) / 5));
    return { x: x + lean, y: y + (Math.sign(towards.y - y) * BOX_HEIGHT) / 2 };
  };
  for (const part of parts) {
    if (!("arrow" in part)) continue;
    const { source, target } = part.arrow;
    const { x, y, points } = graph.edge(key(source), key(target), key(part.id));
    const via: Point[] = points.slice(1, -1);
    const route = [port(source, via[0] ?? { x, y }), ...via, port(target, via.at(-1) ?? { x, y })];
    const loop = boxes.get(source);
    const path =
      source === target && loop
        ? `M${loop.x},${loop.y} L${x},${y - 6} L${x},${y + 6} L${loop.x + loop.width / 2},${loop.y + 6}`
        : curve(route, sideways);
    Object.assign(part, { x, y, path });
  }
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, parts };
}
