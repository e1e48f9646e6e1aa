from typing import Any

import msgspec
from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from apps.browser.filters import Filters
from apps.exchange.forms import SPLITS
from apps.projects.knowledge import knowledge
from apps.projects.models import Project
from dialoom.schema.editing import labels_of

STATUSES = {
    "waiting": _("Waiting"),
    "started": _("In progress"),
    "done": _("Done"),
    "skipped": _("Skipped"),
    "flagged": _("Flagged"),
    "removed": _("Removed"),
}
ORIGINS = {
    "typed": _("Typed"),
    "accepted": _("Accepted"),
    "corrected": _("Corrected"),
    "imported": _("Imported"),
    "synthetic": _("Synthetic"),
    "machine": _("Unchecked"),
}


class _LongSelect(forms.Select):
    """Django renders a template for each option, which is slow for a large schema."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        marked = ((key, "selected" if key == value else "", text) for key, text in self.choices)
        options = format_html_join("", '<option value="{}" {}>{}</option>', marked)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs), options)


def _choice(label: Any, choices: Any) -> forms.ChoiceField:
    options = [("", _("Any")), *choices]
    return forms.ChoiceField(label=label, required=False, choices=options, widget=_LongSelect)


class FilterForm(forms.Form):
    q = forms.CharField(label=_("Text or id"), required=False, max_length=5000)
    status = _choice(_("Status"), STATUSES.items())
    split = _choice(_("Split"), SPLITS)
    origin = _choice(_("Origin"), ORIGINS.items())

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        schema = knowledge(project).whole_schema
        slots = {slot.name for domain in schema.domains for slot in domain.slots}
        names = {
            "annotator": set(project.revisions.values_list("annotator", flat=True).distinct()),
            "intent": {intent.name for intent in schema.intents},
            "slot": {name.lower(): name for name in [*labels_of(schema), *slots]}.values(),
        }
        labels = {"annotator": _("Annotator"), "intent": _("Intent"), "slot": _("Slot")}
        for field, values in names.items():
            ordered = sorted(filter(None, values), key=str.casefold)
            self.fields[field] = _choice(labels[field], [(name, name) for name in ordered])
        self.fields["value"] = forms.CharField(label=_("Value"), required=False, max_length=5000)
        self.fields["confidence"] = forms.FloatField(
            label=_("Confidence below"), required=False, min_value=0, max_value=1
        )

    def filters(self) -> Filters:
        given = {
            name: value for name, value in self.cleaned_data.items() if value not in ("", None)
        }
        return msgspec.convert(given, Filters)
