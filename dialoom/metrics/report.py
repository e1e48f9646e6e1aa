"""Scores as plain text. A layer with nothing to score is left out."""

from typing import Any


def render(figures: dict[str, Any]) -> str:
    sections = [
        [f"{figures['dialogues']:,} dialogues, {figures['turns']:,} annotated user turns"],
        _frames("User frames", figures),
        _frames("System frames", figures["system"]),
        _partitions(figures["partitions"]) if figures["utterance_accuracy"] is not None else [],
        _state(figures),
        _single("Active domain accuracy", figures["domain_accuracy"]),
        _edits(figures),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _row(name: str, *cells: float | str | None, places: int = 1) -> str:
    def text(cell: float | str | None) -> str:
        if isinstance(cell, float):
            return f"{cell:.{places}f}"
        return "-" if cell is None else str(cell)

    return f"{name:26}" + "".join(f"{text(cell):>14}" for cell in cells)


def _single(name: str, figure: float | None, places: int = 1) -> list[str]:
    return [] if figure is None else [_row(name, figure, places=places)]


def _frames(title: str, figures: dict[str, Any]) -> list[str]:
    if figures["utterance_accuracy"] is None:
        return []
    return [
        _row(title, "F1", "precision", "recall"),
        *(
            _row(f"  {name}", *(figures[f"{name}_{m}"] for m in ("f1", "precision", "recall")))
            for name in ("intent", "pair", "item", "span")
        ),
        _row("  utterance accuracy", figures["utterance_accuracy"]),
        *_single("  candidate recall", figures["frame_candidate_recall"]),
    ]


def _partitions(partitions: dict[str, dict[str, Any]]) -> list[str]:
    return [
        _row("Utterance accuracy", "turns with", "accuracy", "turns without", "accuracy"),
        *(_row(f"  {name}", *figures.values()) for name, figures in partitions.items()),
    ]


def _state(figures: dict[str, Any]) -> list[str]:
    if figures["joint_goal_accuracy"] is None:
        return []
    return [
        _row("State", "predicted", "always empty"),
        *(
            _row(f"  {name.replace('_', ' ')}", figures[name], figures[f"empty_{name}"])
            for name in ("joint_goal_accuracy", "slot_accuracy")
        ),
        *_single("  candidate recall", figures["candidate_recall"]),
    ]


def _edits(figures: dict[str, Any]) -> list[str]:
    return [
        *_single("Edit ratio", figures["edit_ratio"], 3),
        *_single("  state", figures["state_edit_ratio"], 3),
        *_single("  frames", figures["frame_edit_ratio"], 3),
    ]
