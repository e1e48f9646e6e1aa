"""Everything that the fast engine learns, and the one file that holds it."""

from io import BytesIO
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
from msgspec import Struct

from dialoom.dialogue import Speaker
from dialoom.engines.fast.confidence import Calibration
from dialoom.engines.fast.memory import Fact
from dialoom.engines.fast.proposals import Proposer
from dialoom.engines.fast.ranker import Ranker
from dialoom.engines.names import Name
from dialoom.schema import Schema

FILE = "fast.msgpack"


class Model(Struct):
    schema: Schema
    """The names that the training dialogues used."""
    offered: list[Name]
    """The names that the schema had at the time."""
    facts: list[tuple[Fact, int]]
    proposers: dict[Speaker, Proposer]
    topics: Ranker
    frames: dict[Speaker, Ranker]
    changes: Ranker
    confidence: dict[Speaker, Calibration]

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(msgspec.msgpack.encode(self, enc_hook=_pack))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return msgspec.msgpack.decode((folder / FILE).read_bytes(), type=cls, dec_hook=_unpack)


def _pack(array: np.ndarray) -> bytes:
    buffer = BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _unpack(_: type, packed: bytes) -> Any:
    return np.load(BytesIO(packed), allow_pickle=False)
