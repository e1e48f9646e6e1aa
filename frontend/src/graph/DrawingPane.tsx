import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { gettext, interpolate } from "../i18n";
import { type Answers, type Plan, Planner } from "./actions";
import { EditForm } from "./EditForm";
import { layOut, type Part } from "./layout";
import { Picture } from "./Picture";
import type { Drawing, Edit } from "./protocol";
import type { Session } from "./session";
import type { Vocabulary } from "./vocabulary";

const SAME_KEYS: Record<string, string> = { Backspace: "Delete", F2: "Enter", Insert: "a" };

interface Props {
  session: Session;
  drawing: Drawing;
  known: Vocabulary;
}

export function DrawingPane({ session, drawing, known }: Props) {
  const pane = useRef<HTMLDivElement>(null);
  const svg = useRef<SVGSVGElement>(null);
  const layout = useMemo(() => layOut(drawing, known.mode), [drawing, known.mode]);
  const [selectedId, select] = useState<string>();
  const [asking, ask] = useState<{ plan: Plan; drawing: Drawing; clicked?: string }>();
  const [overview, setOverview] = useState(false);
  const lastEdit = useRef<{ edit: Edit; parts: Part[]; selected?: Part }>();
  const { parts } = layout;
  const selected = parts.find((part) => part.id === selectedId) ?? parts[0];
  const planner = new Planner(drawing, known);
  const actions = planner.actions(selected);
  // A form's ids mean nothing in another drawing.
  const plan = asking?.drawing === drawing ? asking.plan : undefined;

  const refocus = () => (svg.current ?? pane.current?.querySelector("button"))?.focus();
  const make = async (edit: Edit) => {
    if (session.behind.value) return;
    lastEdit.current = { edit, parts, selected };
    if (!(await session.edit(edit))) lastEdit.current = undefined;
  };
  const start = (next?: Plan) => {
    if (!next || session.behind.value) return;
    if (next.fields.length) ask({ plan: next, drawing });
    else make(next.edit({}));
  };

  useLayoutEffect(() => {
    if (!lastEdit.current) return;
    select(selectionAfter(lastEdit.current, parts));
    lastEdit.current = undefined;
    const focused = document.activeElement;
    if (focused === document.body || pane.current?.contains(focused)) refocus();
  }, [parts]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || !selected) return;
    if (["Escape", "Tab", "?"].includes(event.key)) return;
    // The drawing has the keyboard: no other key may reach the editor and change the turn.
    event.stopPropagation();
    const action = actions.find(({ key }) => key === (SAME_KEYS[event.key] ?? event.key));
    const next = step(event.key, selected, parts);
    if (action || next) event.preventDefault();
    if (next) select(next.id);
    else start(action?.plan);
  };

  return (
    <div class="graph-drawing" ref={pane} data-stale={session.fault.value !== null}>
      {plan ? (
        <EditForm
          key={plan}
          plan={plan}
          clicked={asking?.clicked}
          onDone={(answers: Answers) => make(plan.edit(answers))}
          onCancel={() => {
            ask(undefined);
            refocus();
          }}
        />
      ) : (
        <fieldset class="graph-tools" aria-label={gettext("Edit the drawing")}>
          {actions.map(({ key, title, plan }) => (
            <button
              key={key}
              type="button"
              disabled={!plan || session.fault.value !== null}
              aria-keyshortcuts={key}
              title={interpolate(gettext("%(action)s (%(key)s)"), { action: title, key })}
              onClick={() => start(plan)}
            >
              {title}
            </button>
          ))}
          <button
            type="button"
            class="graph-fit"
            aria-pressed={overview}
            onClick={() => setOverview(!overview)}
          >
            {gettext("Fit")}
          </button>
        </fieldset>
      )}
      <div class="graph-canvas">
        {selected ? (
          <Picture
            layout={layout}
            selected={selected}
            handle={"box" in selected && ["top", "intent", "concept"].includes(selected.box.kind)}
            overview={overview}
            svg={svg}
            onSelect={({ id }) => (plan ? ask({ plan, drawing, clicked: id }) : select(id))}
            onOpen={() => start(actions.find(({ key }) => key === "Enter")?.plan)}
            onDrop={(part, onto) => start(planner.drop(part, onto.box))}
            onHandle={(onto) =>
              "box" in selected &&
              start(onto ? planner.connect(selected.box, onto.box) : planner.add(selected.box))
            }
            onKeyDown={onKeyDown}
          />
        ) : (
          <p class="graph-hint">{gettext("No graph yet. Type one, or add its top node.")}</p>
        )}
      </div>
    </div>
  );
}

/** Where a key leads, as in any tree: up and down in reading order, left out and right in. */
function step(key: string, from: Part, parts: Part[]): Part | undefined {
  const index = parts.indexOf(from);
  const below = "arrow" in from ? parts.find(({ id }) => id === from.arrow.target) : undefined;
  const moves: Record<string, Part | undefined> = {
    ArrowDown: parts[index + 1],
    ArrowUp: parts[index - 1],
    ArrowLeft: parts.find(({ id }) => id === from.parent),
    ArrowRight: below ?? parts.find(({ parent }) => parent === from.id),
    Home: parts[0],
    End: parts.at(-1),
  };
  return key in moves ? (moves[key] ?? from) : undefined;
}

/** The box that an edit added, or the one from which it removed something, or the same part. */
function selectionAfter(
  { edit, parts: before, selected }: { edit: Edit; parts: Part[]; selected?: Part },
  after: Part[],
): string | undefined {
  const old = new Set(before.map(({ id }) => id));
  if (edit.op === "add") {
    return after.findLast((part) => "box" in part && !old.has(part.id))?.id ?? edit.parent;
  }
  if (edit.op !== "delete" || !selected) return selected?.id;
  const index = before.indexOf(selected) - ("box" in selected ? 2 : 1);
  return after[Math.max(index, 0)]?.id;
}
