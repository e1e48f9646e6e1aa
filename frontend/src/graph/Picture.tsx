import type { RefObject } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { gettext, interpolate } from "../i18n";
import { boxName } from "./actions";
import { BOX_HEIGHT, type Layout, type Part, type PlacedBox, ROLE_HEIGHT } from "./layout";

const DRAG_THRESHOLD = 6;
/** A drawing shrinks to fit its pane, but no further than this. Then it scrolls. */
const SMALLEST_SCALE = 0.8;

interface Props {
  layout: Layout;
  selected?: Part;
  /** Whether the selected box shows a handle to add or connect from. */
  handle: boolean;
  /** Shrink the drawing as far as it takes to show all of it. */
  overview: boolean;
  svg: RefObject<SVGSVGElement>;
  onSelect(part: Part): void;
  onOpen(): void;
  onDrop(part: Part, onto: PlacedBox): void;
  /** The handle was clicked, or dragged onto a box. */
  onHandle(onto?: PlacedBox): void;
  onKeyDown(event: KeyboardEvent): void;
}

interface Drag {
  part: Part;
  fromHandle: boolean;
  start: DOMPoint;
  to?: DOMPoint;
}

const heightOf = (part: Part): number => ("box" in part ? BOX_HEIGHT : ROLE_HEIGHT);

const holds = (part: Part, point: DOMPoint): boolean =>
  Math.abs(point.x - part.x) <= part.width / 2 && Math.abs(point.y - part.y) <= heightOf(part) / 2;

/** The drawing. To a screen reader it is a tree, whose items are its boxes and roles by turns. */
export function Picture(props: Props) {
  const { layout, selected, svg } = props;
  const id = useId();
  const [drag, setDrag] = useState<Drag>();
  const boxes = layout.parts.filter((part) => "box" in part);
  const elementId = (part: Part) => `${id}-${layout.parts.indexOf(part)}`;
  const boxAt = (point?: DOMPoint) => point && boxes.find((box) => holds(box, point));
  const pointOf = ({ clientX, clientY }: MouseEvent) =>
    new DOMPoint(clientX, clientY).matrixTransform(svg.current?.getScreenCTM()?.inverse());

  useLayoutEffect(() => {
    if (selected && document.activeElement === svg.current) {
      const element = document.getElementById(elementId(selected));
      element?.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }, [selected]);

  const onPointerDown = (event: PointerEvent) => {
    const start = pointOf(event);
    const fromHandle = (event.target as Element).closest(".graph-handle") !== null;
    const part = fromHandle ? selected : layout.parts.find((each) => holds(each, start));
    if (!part || event.button !== 0) return;
    props.onSelect(part);
    svg.current?.setPointerCapture(event.pointerId);
    setDrag({ part, fromHandle, start });
  };
  const onPointerMove = (event: PointerEvent) => {
    if (!drag) return;
    const to = pointOf(event);
    const far = Math.hypot(to.x - drag.start.x, to.y - drag.start.y) > DRAG_THRESHOLD;
    if (far || drag.to) setDrag({ ...drag, to });
  };
  const onPointerUp = (event: PointerEvent) => {
    setDrag(undefined);
    const onto = drag?.to && boxAt(pointOf(event));
    if (drag?.fromHandle && (onto || !drag.to)) props.onHandle(onto);
    else if (drag && onto) props.onDrop(drag.part, onto);
  };

  const spoken = (part: Part): string => {
    if ("box" in part) return boxName(part.box) + part.suffix;
    const target = boxes.find(({ id }) => id === part.arrow.target);
    const names = { role: part.arrow.role, target: target ? boxName(target.box) : "" };
    return part.arrow.reentrant
      ? interpolate(gettext(":%(role)s, also to %(target)s"), names)
      : interpolate(gettext(":%(role)s to %(target)s"), names);
  };
  const over = boxAt(drag?.to);
  const smallest = props.overview ? 0 : layout.width * SMALLEST_SCALE;
  const fitting = `min(100cqw, 100cqh * ${layout.width / layout.height})`;

  return (
    // biome-ignore lint/a11y/useAriaActivedescendantWithTabindex: SVG spells it in lower case
    <svg
      ref={svg}
      // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: it takes focus and keys
      role="tree"
      aria-activedescendant={selected && elementId(selected)}
      aria-label={gettext("Drawing of the graph")}
      tabindex={0}
      viewBox={`0 0 ${layout.width} ${layout.height}`}
      style={{ width: `clamp(${smallest}px, ${fitting}, ${layout.width}px)` }}
      onKeyDown={props.onKeyDown}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onPointerCancel={() => setDrag(undefined)}
      onDblClick={(event) => selected && holds(selected, pointOf(event)) && props.onOpen()}
    >
      <marker
        id={`${id}-tip`}
        viewBox="0 0 8 8"
        refX="7"
        refY="4"
        markerWidth="6"
        markerHeight="6"
        orient="auto"
      >
        <path d="M0,0 L8,4 L0,8 z" class="graph-tip" />
      </marker>
      {layout.parts.map(
        (part) =>
          "arrow" in part && (
            <path
              key={part.id}
              d={part.path}
              class="graph-line"
              data-reentrant={part.arrow.reentrant}
              data-selected={part === selected}
              marker-end={`url(#${id}-tip)`}
            />
          ),
      )}
      {layout.parts.map((part) => (
        <g
          key={part.id}
          id={elementId(part)}
          role="treeitem"
          aria-level={part.level}
          aria-selected={part === selected}
          aria-label={spoken(part)}
          class="graph-part"
          data-kind={"box" in part ? part.box.kind : "role"}
          data-over={part === over && part !== drag?.part}
          transform={`translate(${part.x} ${part.y})`}
        >
          <title>{spoken(part)}</title>
          <rect
            x={-part.width / 2}
            y={-heightOf(part) / 2}
            width={part.width}
            height={heightOf(part)}
          />
          <text>
            {"box" in part && <tspan class="graph-aside">{part.prefix}</tspan>}
            {part.shown}
            {"box" in part && <tspan class="graph-aside">{part.suffix}</tspan>}
          </text>
        </g>
      ))}
      {selected && props.handle && (
        <g
          class="graph-handle"
          transform={`translate(${selected.x + selected.width / 2 + 3} ${selected.y + 11})`}
        >
          <circle r="8" />
          <path d="M-4,0 H4 M0,-4 V4" />
        </g>
      )}
      {drag?.to && (
        <path
          class="graph-drag"
          d={`M${drag.start.x},${drag.start.y} L${drag.to.x},${drag.to.y}`}
        />
      )}
    </svg>
  );
}
