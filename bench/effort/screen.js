// Reads the current turn as a person would: only from elements that can be seen.
() => {
  const turn = document.querySelector(".turn.current");
  if (!turn || turn.querySelector('[data-busy="true"]')) return null;
  const pane = turn.closest(".transcript").getBoundingClientRect();
  const isVisible = (element) => {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && top >= pane.top - 1 && bottom <= Math.min(pane.bottom, innerHeight) + 1;
  };
  const text = (element, name) => element?.querySelector(name)?.textContent;
  const read = (element) => {
    const group = element.closest(".group");
    const named = (name) => text(element, name) ?? text(group, `.heading${name}`) ?? "";
    return {
      kind: element.matches(".setting") ? "set" : element.matches("del") ? "remove" : "add",
      intent: named(".intent"),
      domain: named(".domain"),
      slot: named(".slot"),
      value: element.querySelector(".unset") ? null : named(".value"),
      span: element.dataset.span?.split("-").map(Number) ?? null,
      linked: element.matches(".linked"),
    };
  };
  const chips = [...turn.querySelectorAll(".chip:is(.frame, .setting)")];
  const choices = [...turn.querySelectorAll(".choice")];
  return {
    turn: Number(turn.dataset.turn),
    whole: chips.every(isVisible),
    chips: chips.map(read),
    choices: choices.map((row) =>
      isVisible(row) ? [...row.querySelectorAll(".effect")].map(read) : [],
    ),
    row: choices.findIndex((row) => row.ariaSelected === "true"),
  };
};
