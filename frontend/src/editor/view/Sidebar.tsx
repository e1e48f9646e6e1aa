/** Beside the transcript: the state, then the goal, the matching KB rows and the guidelines. */
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { gettext, interpolate, ngettext } from "../../i18n";
import type { State } from "../../types";
import type { Open } from "../work/desk";
import type { Candidates } from "../work/server";
import { ValueText } from "./Chips";
import { StatePanel } from "./StatePanel";

const folded = new Set(["guidelines"]);

/** Stays open or closed from one dialogue to the next. */
function Section(props: { name: string; title: string; children: ComponentChildren }) {
  const { name, title, children } = props;
  return (
    <details
      class={`side-section ${name}`}
      open={!folded.has(name)}
      onToggle={(event) => (event.currentTarget.open ? folded.delete(name) : folded.add(name))}
    >
      <summary>{title}</summary>
      {children}
    </details>
  );
}

function GoalValues({ state = {} }: { state?: State }) {
  return (
    <>
      {Object.entries(state).map(([domain, slots]) => (
        <p class="goal-values" key={domain}>
          <bdi>{domain}:</bdi>
          {Object.entries(slots).map(([slot, value]) => (
            <span key={slot}>
              <bdi class="muted">{slot}</bdi> <ValueText value={value} />
            </span>
          ))}
        </p>
      ))}
    </>
  );
}

function Matches({ domain, found }: { domain: string; found: Candidates["kb"][string] }) {
  const isPlain = (cell: unknown) => cell !== null && typeof cell !== "object";
  const columns = [
    ...new Set(found.rows.flatMap((row) => Object.keys(row).filter((name) => isPlain(row[name])))),
  ];
  const caption = interpolate(
    ngettext("%(domain)s: %(n)s row matches", "%(domain)s: %(n)s rows match", found.count),
    { domain, n: found.count.toLocaleString() },
  );
  return (
    <>
      <p class="muted">{caption}</p>
      {found.count > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <section class="rows" tabIndex={0} aria-label={caption}>
          <table>
            <thead>
              <tr>
                {columns.map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {found.rows.map((row, at) => (
                <tr key={at}>
                  {columns.map((name) => (
                    <td key={name} dir="auto">
                      {isPlain(row[name]) && String(row[name])}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </>
  );
}

function Knowledge({ open: { sheet, advisor } }: { open: Open }) {
  const kb = advisor.candidates.value?.kb;
  const active = sheet.turns.value.findLast(({ domain }, at) => domain && at <= sheet.cursor.value);
  const shown = useMemo(
    () =>
      Object.entries(kb ?? {})
        .filter(([domain]) => !active || domain === active.domain)
        .map(([domain, found]) => <Matches key={domain} domain={domain} found={found} />),
    [kb, active?.domain],
  );
  if (!shown.length) return null;
  return (
    <Section name="knowledge" title={gettext("Knowledge base")}>
      {shown}
    </Section>
  );
}

export function Sidebar({ open }: { open: Open }) {
  const { project, work, layers } = open.sheet;
  const { goal } = work.dialogue;
  const hasState = layers.includes("state") && project.speakers.includes("user");
  if (!hasState && !goal && !project.guidelines) return null;
  return (
    <aside class="sidebar" aria-label={gettext("State and reference")}>
      {hasState && <StatePanel open={open} />}
      {goal && (
        <Section name="goal" title={gettext("Goal")}>
          {goal.text && (
            <p class="prose" dir="auto">
              {goal.text}
            </p>
          )}
          <GoalValues state={goal.state} />
          {goal.fallback && <p class="muted">{gettext("Tried first:")}</p>}
          <GoalValues state={goal.fallback} />
        </Section>
      )}
      <Knowledge open={open} />
      {project.guidelines && (
        <Section name="guidelines" title={gettext("Guidelines")}>
          <p class="prose" dir="auto">
            {project.guidelines}
          </p>
        </Section>
      )}
    </aside>
  );
}
