import { gettext } from "../../i18n";

const sections = (): [string, [keys: string, meaning: string][]][] => [
  [
    gettext("Check"),
    [
      ["Enter", gettext("Accept the turn and go on")],
      ["↑ ↓", gettext("Previous or next turn")],
      [". ,", gettext("Next or previous doubt")],
      ["Home End", gettext("First turn, or the end")],
      ["Ctrl+Shift+Enter", gettext("Accept all turns seen")],
      ["Ctrl+Enter", gettext("Accept the turn and submit")],
    ],
  ],
  [
    gettext("Fix"),
    [
      ["1–9", gettext("Pick an alternative")],
      ["a–z", gettext("Find a label or value; Space first for a number")],
      ["=", gettext("Give an exact value")],
      ["← →", gettext("Select a frame or a state change")],
      ["Delete", gettext("Remove it")],
      ["Shift", gettext("With Enter, Delete or a click: without the linked changes")],
      ["Ctrl+Z Ctrl+Y", gettext("Undo, redo")],
    ],
  ],
  [
    gettext("Mark words"),
    [
      ["Shift+→", gettext("Start marking; or drag, or double-click")],
      ["← →", gettext("Move the mark")],
      ["Shift+← Shift+→", gettext("Move a span's end")],
      ["Ctrl+Shift+← Ctrl+Shift+→", gettext("Move its start")],
      ["Alt", gettext("With these or a drag: by character")],
      ["Esc", gettext("Back to the turn")],
    ],
  ],
  [
    gettext("More"),
    [
      ["Alt+G", gettext("Graph")],
      ["Alt+K", gettext("Tokens")],
      ["#", gettext("Comment")],
      ["!", gettext("Flag")],
      ["Alt+S", gettext("Skip")],
      ["Alt+M", gettext("My work")],
    ],
  ],
];

export function Help() {
  return (
    <div class="keys">
      <p class="legend">
        <span class="chip suggested">{gettext("suggested")}</span>
        <span class="chip suggested doubtful">{gettext("doubtful")}</span>
        <span class="chip decided">{gettext("your decision")}</span>
      </p>
      {sections().map(([title, rows]) => (
        <section key={title}>
          <h3>{title}</h3>
          <dl>
            {rows.map(([keys, meaning]) => (
              <div key={meaning}>
                <dt>
                  {keys.split(" ").map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  );
}
