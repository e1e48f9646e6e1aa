"""The formats by name. They are asked in this order whether they recognise a file."""

from typing import TYPE_CHECKING

from dialoom.plugins import Family

if TYPE_CHECKING:
    from dialoom.formats.base import Format

_BUILT_IN = {
    "jsonl": "jsonl:Jsonl",
    "multiwoz": "multiwoz:MultiWoz",
    "multiwoz22": "multiwoz22:MultiWoz22",
    "sgd": "sgd:Sgd",
    "convlab": "convlab:ConvLab",
    "wos": "wos:Wos",
    "m2m": "m2m:M2m",
    "snips": "snips:Snips",
    "chat": "chat:Chat",
    "label-studio": "label_studio:LabelStudio",
    "doccano": "doccano:Doccano",
    "rasa": "rasa:Rasa",
    "parquet": "parquet:Parquet",
    "xlsx": "xlsx:Xlsx",
    "bio": "bio:Bio",
    "bio-multi": "bio:MultiLabelBio",
    "bio-convlab": "bio:ConvLabBio",
    "bio-seq": "bio:SeqBio",
    "penman": "penman_graphs:Penman",
    "csv": "csv_table:Csv",
    "text": "plain_text:PlainText",
}

FORMATS: Family[type["Format"]] = Family(
    "format", {name: f"dialoom.formats.{path}" for name, path in _BUILT_IN.items()}
)
