from django import forms
from django.contrib.auth.forms import BaseUserCreationForm
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.projects.models import Project, Role


class NewProjectForm(forms.Form):
    name = forms.CharField(label=_("Project name"), max_length=120)


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    layers = forms.MultipleChoiceField(
        label=_("What people annotate"),
        widget=forms.CheckboxSelectMultiple,
        choices=[
            ("frames", _("Intents, slots and spans")),
            ("state", _("Dialogue state")),
            ("graph", _("A free Penman graph, such as AMR")),
        ],
    )
    speakers = forms.MultipleChoiceField(
        label=_("Whose turns"),
        widget=forms.CheckboxSelectMultiple,
        choices=[("user", _("The user's")), ("system", _("The system's"))],
    )
    overlap = forms.IntegerField(
        label=_("Annotators per dialogue"),
        help_text=_(
            "Each works alone. The first to submit is exported, unless somebody reviews it."
        ),
        min_value=1,
        max_value=20,
    )

    class Meta:
        model = Project
        fields = ["name", "layers", "speakers", "overlap", "guidelines"]
        help_texts = {"guidelines": _("Shown in the editor, as plain text.")}


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.ANNOTATOR)


class NewAccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
