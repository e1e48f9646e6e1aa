"""Scoring predicted labels against reference ones. Only layers that the reference has count."""

from dialoom.metrics.edits import edit_counts, turn_edits
from dialoom.metrics.scores import Scores, coverage, score

__all__ = ["Scores", "coverage", "edit_counts", "score", "turn_edits"]
