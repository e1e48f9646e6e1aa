import { useLayoutEffect, useMemo } from "preact/hooks";
import { gettext, interpolate } from "../i18n";
import type { Schema } from "../types";
import { DrawingPane } from "./DrawingPane";
import "./graph.css";
import { PenmanText } from "./PenmanText";
import { Session, type Subject } from "./session";
import { Vocabulary } from "./vocabulary";

type Props = Subject & { schema: Schema; onSession(session: Session | null): void };

/** Give it a `key` for each turn: two turns with the same text look alike from here. */
export function GraphPanel(props: Props) {
  return <TurnGraph key={`${props.mode} ${props.text}`} {...props} />;
}

function TurnGraph(props: Props) {
  const session = useMemo(() => new Session(props), []);
  useLayoutEffect(() => {
    session.open();
    props.onSession(session);
    return () => {
      session.close();
      props.onSession(null);
    };
  }, [session]);
  useLayoutEffect(() => session.follow(props));

  const good = session.good.value;
  const known = new Vocabulary(props.mode, props.schema, props.text, good?.drawing);
  return (
    <div class="graph-panel">
      <div class="graph-panes">
        <PenmanText session={session} known={known} />
        {good?.drawing ? (
          <DrawingPane session={session} drawing={good.drawing} known={known} />
        ) : (
          <p class="graph-hint">
            {good && gettext("This graph is too large to draw. You can edit its text.")}
          </p>
        )}
      </div>
      <Status session={session} newNames={known.newNames(good?.frames ?? [])} />
    </div>
  );
}

function Status({ session, newNames }: { session: Session; newNames: string[] }) {
  const fault = session.fault.value;
  const trouble = session.trouble.value;
  const remarks = session.remarks.value.slice(0, 3).map(({ message }) => message);
  if (newNames.length) {
    const text = gettext("Not in the schema, and will be added to it: %(names)s");
    remarks.unshift(interpolate(text, { names: newNames.join(", ") }));
  }
  return (
    <div class="graph-status" data-kind={fault || trouble ? "error" : remarks[0] && "warning"}>
      <p role="status">
        {trouble ||
          (fault
            ? interpolate(
                fault.not_frames
                  ? gettext(
                      "This graph is no projection of frames. Line %(line)s, column %(column)s: %(message)s. The last good graph stays.",
                    )
                  : gettext(
                      "Line %(line)s, column %(column)s: %(message)s. The last good graph stays.",
                    ),
                { line: fault.line, column: fault.column, message: fault.message },
              )
            : remarks.join("; "))}
      </p>
      {fault && session.good.value && (
        <button type="button" onClick={() => session.load()}>
          {gettext("Revert")}
        </button>
      )}
    </div>
  );
}
