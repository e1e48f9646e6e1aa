/** The graph and the token tags of the current turn. Their code loads when first opened. */
import { useEffect, useRef, useState } from "preact/hooks";
import { gettext } from "../../i18n";
import { panel } from "../commands";
import { isChecked } from "../model/labels";
import type { Sheet } from "../work/sheet";

const loadGraph = () => import("../../graph/GraphPanel");
const loadTokens = () => import("../../graph/TokenView");

function useModule<Module>(load: () => Promise<Module>, wanted: boolean) {
  const [module, setModule] = useState<Module | "failed">();
  useEffect(() => {
    if (wanted) load().then(setModule, () => setModule("failed"));
  }, [load, wanted]);
  return module;
}

export function Projections({ sheet }: { sheet: Sheet }) {
  const { slug, schema, layers } = sheet.project;
  const offered =
    panel.value === "graph" ? layers.some((layer) => layer !== "state") : layers.includes("frames");
  const name = offered ? panel.value : null;
  const graph = useModule(loadGraph, name === "graph");
  const tokens = useModule(loadTokens, name === "tokens");
  const section = useRef<HTMLElement>(null);
  useEffect(() => section.current?.scrollIntoView({ block: "nearest" }), [name]);
  if (!name) return null;
  const labels = sheet.current;
  const module = name === "graph" ? graph : tokens;
  const title = name === "graph" ? gettext("Graph") : gettext("Tokens");
  const index = sheet.cursor.value;
  // An answer that arrives after the cursor has moved belongs to a turn that is no longer here.
  const ifStillHere = (change: () => void) => index === sheet.cursor.peek() && change();
  return (
    <section
      class={`projection ${name}${labels && !isChecked(labels) ? " unchecked" : ""}`}
      aria-label={title}
      ref={section}
    >
      {module === "failed" ? (
        <p class="muted">
          {gettext("This view could not be loaded. Reload the page to try again.")}
        </p>
      ) : !module || !labels ? null : "GraphPanel" in module ? (
        <module.GraphPanel
          key={index}
          project={slug}
          storageKey={sheet.typing.keyFor(index)}
          onSession={(session) => {
            sheet.typing.open = session;
          }}
          schema={schema}
          text={labels.source.text}
          frames={labels.frames}
          graph={labels.graph}
          mode={layers.includes("graph") ? "graph" : "frames"}
          onFrames={(frames) => ifStillHere(() => sheet.setFrames(frames))}
          onGraph={(text) => ifStillHere(() => sheet.setGraph(text))}
        />
      ) : (
        <module.TokenView project={slug} text={labels.source.text} frames={labels.frames ?? []} />
      )}
    </section>
  );
}
