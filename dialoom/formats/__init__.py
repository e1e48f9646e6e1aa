"""Reading and writing dialogues in the field's file formats."""

from dialoom.formats.base import Format
from dialoom.formats.columns import COLUMN_FIELDS, ColumnsError
from dialoom.formats.reading import read
from dialoom.formats.registry import FORMATS
from dialoom.formats.report import Report
from dialoom.formats.writing import write

__all__ = ["COLUMN_FIELDS", "FORMATS", "ColumnsError", "Format", "Report", "read", "write"]
