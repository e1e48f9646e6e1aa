from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.exchange.exporting import Selection
from apps.exchange.uploads import Reading
from dialoom.formats import COLUMN_FIELDS, FORMATS

SPLITS = [("train", _("Train")), ("dev", _("Dev")), ("test", _("Test"))]


def format_choices() -> list[tuple[str, str]]:
    return [(name, FORMATS.get(name).title) for name in FORMATS.names()]


class ReadingForm(forms.Form):
    mode = forms.ChoiceField(
        label=_("Treat the labels in these files as"),
        widget=forms.RadioSelect,
        required=False,
        choices=[
            ("labels", _("Correct: they train the model, and nobody annotates them again")),
            ("suggestions", _("Suggestions, for people to correct")),
            ("text", _("Nothing: take only the text and goals")),
        ],
    )
    format = forms.ChoiceField(
        label=_("Format"),
        required=False,
        choices=lambda: [("", _("Recognise it")), *format_choices()],
    )

    def __init__(self, *args: Any, headers: Sequence[str], guessed: bool, **kwargs: Any) -> None:
        """A mapping that was ``guessed`` and left alone is guessed again, for each file."""
        super().__init__(*args, **kwargs)
        self._guessed = guessed
        choices = [("", _("None")), *((header, header) for header in headers)]
        self.column_names = list(COLUMN_FIELDS) if headers else []
        for name in self.column_names:
            self.fields[name] = forms.ChoiceField(choices=choices, required=name == "text")

    def columns(self) -> list[forms.BoundField]:
        return [self[name] for name in self.column_names]

    def reading(self, *, preview: bool) -> Reading:
        given = self.cleaned_data
        columns = {name: given[name] for name in self.column_names if given[name]}
        if self._guessed and set(self.changed_data).isdisjoint(self.column_names):
            columns = {}
        return Reading(given["mode"] or "labels", given["format"] or None, columns or None, preview)


class ExportForm(forms.Form):
    format = forms.ChoiceField(label=_("Format"), choices=format_choices)
    split = forms.ChoiceField(label=_("Split"), required=False, choices=[("", _("All")), *SPLITS])
    labelled_only = forms.BooleanField(label=_("Only dialogues that have labels"), required=False)
    all_annotators = forms.BooleanField(
        label=_("Every annotator's version, where several labelled a dialogue"), required=False
    )
    suggestions = forms.BooleanField(
        label=_("Also the model's labels that nobody has checked"), required=False
    )

    def selection(self) -> Selection:
        return Selection(**{name: value for name, value in self.cleaned_data.items() if value})
