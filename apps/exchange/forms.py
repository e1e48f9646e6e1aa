from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.exchange.exporting import Selection
from apps.exchange.uploads import Reading
from dialoom.formats import COLUMN_FIELDS, FORMATS

SPLITS = [("train", _("Train")), ("dev", _("Dev")), ("test", _("Test"))]
ROLES = [("", "—"), ("user", _("User")), ("system", _("System"))]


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

    no_header = forms.BooleanField(label=_("The first row is a turn, not a header"), required=False)

    def __init__(
        self,
        *args: Any,
        headers: Sequence[str],
        guessed: bool,
        speakers: Mapping[str, str | None],
        **kwargs: Any,
    ) -> None:
        """A mapping that was ``guessed`` and left alone is guessed again, for each file."""
        super().__init__(*args, **kwargs)
        self._headers, self._guessed = list(headers), guessed
        choices = [("", _("None")), *((header, header) for header in headers)]
        self._columns = list(COLUMN_FIELDS) if headers else []
        for name in self._columns:
            self.fields[name] = forms.ChoiceField(choices=choices, required=name == "text")
        self._speakers = {f"speaker-{number}": name for number, name in enumerate(speakers)}
        for field, name in self._speakers.items():
            self.fields[field] = forms.ChoiceField(
                label=name, choices=ROLES, initial=speakers[name] or "", required=False
            )

    def columns(self) -> list[forms.BoundField]:
        return [self[name] for name in self._columns]

    def speakers(self) -> list[forms.BoundField]:
        return [self[name] for name in self._speakers]

    def reading(self, earlier: Reading, *, preview: bool) -> Reading:
        given, changed = self.cleaned_data, set(self.changed_data)
        columns = {name: given[name] for name in self._columns}
        if given["no_header"]:
            numbers = {header: f"column {n}" for n, header in enumerate(self._headers, 1)}
            columns = {name: numbers.get(header, "") for name, header in columns.items()}
        elif self._guessed and changed.isdisjoint(self._columns):
            columns = {}
        # Only what was changed is stated, so that the other guesses can follow from it.
        speakers = dict(earlier.speakers or {})
        speakers |= {self._speakers[field]: given[field] for field in changed & set(self._speakers)}
        return Reading(
            given["mode"] or "labels",
            given["format"] or None,
            columns or None,
            preview,
            {name: role for name, role in speakers.items() if role} or None,
        )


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
