import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "transcript",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="corpus.transcript",
                    ),
                ),
                ("stamp", models.CharField(max_length=60)),
                ("text_version", models.PositiveIntegerField(default=1)),
                ("confidence", models.FloatField(null=True)),
                ("facets", models.TextField()),
                ("labels", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("archive", models.FileField(blank=True, max_length=200, upload_to="")),
                ("dialogues", models.PositiveIntegerField()),
                ("last_revision", models.BigIntegerField()),
                ("renames", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField()),
                ("scores", models.JSONField(null=True)),
                ("seen_values", models.BinaryField(default=b"{}")),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_versions",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "number"), name="one_number")
                ],
            },
        ),
    ]
