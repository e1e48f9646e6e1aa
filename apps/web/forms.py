from django.forms.renderers import DjangoTemplates


class Renderer(DjangoTemplates):
    """Gives every form on the site the same layout."""

    form_template_name = "web/form.html"
