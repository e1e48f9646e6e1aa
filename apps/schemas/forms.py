from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from dialoom.schema import Schema
from dialoom.validation import MAX_NAME_LENGTH


def name_field(label: Any = None) -> forms.CharField:
    printable = RegexValidator(r"[\x00-\x1f]", _("A name is one line of text."), inverse_match=True)
    return forms.CharField(
        label=label or _("Name"), max_length=MAX_NAME_LENGTH, validators=[printable]
    )


class Lines(forms.CharField):
    """A list, typed one to a line."""

    def __init__(self, label: Any, help_text: Any, *, names: bool = False) -> None:
        widget = forms.Textarea({"rows": 4})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)
        self._each = name_field() if names else forms.CharField(max_length=2000)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = (self._each.clean(line) for line in (value or "").splitlines() if line.strip())
        return list(dict.fromkeys(lines))


class LabelForm(forms.Form):
    def __init__(self, *args: Any, schema: Schema, is_new: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if is_new:
            self.fields = {"name": name_field(), **self.fields}
            self.fields["name"].widget.attrs["autofocus"] = True
        if isinstance(field := self.fields.get("domain"), forms.ChoiceField):
            field.choices = [("", _("Any")), *((each.name, each.name) for each in schema.domains)]


class DomainForm(LabelForm):
    description = forms.CharField(label=_("Description"), required=False, max_length=2000)


class SlotForm(DomainForm):
    type = forms.ChoiceField(
        label=_("Type"),
        choices=[
            ("text", _("Free text")),
            ("categorical", _("One of a fixed list")),
            ("boolean", _("Yes or no")),
            ("number", _("Number")),
            ("time", _("Time")),
            ("date", _("Date")),
        ],
    )
    values = Lines(_("Values"), _("One to a line. They are offered, and looked for in the text."))
    examples = Lines(_("Examples"), _("One to a line: how people might say a value."))
    informable = forms.BooleanField(
        label=_("Informable: the user can set it, and the state tracks it"),
        required=False,
        initial=True,
    )
    requestable = forms.BooleanField(
        label=_("Requestable: the user can ask for it"), required=False
    )
    links = Lines(
        _("Filled by"), _("Frame slots with another name that fill this slot."), names=True
    )


class IntentForm(DomainForm):
    domain = forms.TypedChoiceField(label=_("Domain"), required=False, empty_value=None)
    speakers = forms.MultipleChoiceField(
        label=_("Used by"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=[("user", _("The user")), ("system", _("The system"))],
        help_text=_("With neither ticked, anybody uses it."),
    )
    slots = Lines(_("Slots"), _("One to a line: the slots that its frames take."), names=True)
    informs = forms.BooleanField(label=_("The user's values also set the state"), required=False)


FORMS: dict[str, type[LabelForm]] = {
    "domain": DomainForm,
    "slot": SlotForm,
    "intent": IntentForm,
    "label": LabelForm,
}


class RenameForm(forms.Form):
    to = name_field(_("New name"))
