"""How much a file may hold. Past one of these limits it is refused."""

MAX_RECORD_LENGTH = 16_000_000
"""Characters in one line, JSON record or block, and in a file that is parsed whole."""
MAX_NESTING = 100
MAX_MEMBERS = 20_000
MAX_COLUMNS = 1_000
MAX_PART_BYTES = 128 * 2**20
"""A workbook's shared texts or styles, which have to be in memory all at once."""
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_PACKING_RATIO = 250
SMALL_UNPACKED_BYTES = 32 * 2**20
"""Up to this size, the packing ratio does not matter."""

TOO_LONG = f"one record is longer than {MAX_RECORD_LENGTH:,} characters"
TOO_WIDE = f"the table has more than {MAX_COLUMNS:,} columns"
TOO_DEEP = f"the data is nested more than {MAX_NESTING} levels deep"
PART_TOO_LARGE = (
    f"the workbook holds more than {MAX_PART_BYTES // 2**20} MiB of text; save it as CSV"
)
TOO_LARGE = (
    f"it unpacks to more than {MAX_UNPACKED_BYTES // 2**30} GiB, "
    f"or to more than {MAX_PACKING_RATIO} times its size"
)


def unpacked_limit(packed_bytes: int) -> int:
    return min(MAX_UNPACKED_BYTES, max(SMALL_UNPACKED_BYTES, MAX_PACKING_RATIO * packed_bytes))
