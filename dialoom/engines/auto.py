"""The engine that needs no choices: the matcher until there are labels, and then ``fast``."""

from dialoom.engines.matcher import Matcher


class AutoEngine(Matcher):
    name = "auto"
