from django.db import migrations
from django.db.models import Exists, OuterRef


def mark_final(apps, schema_editor):
    """The verdicts that were withdrawn only once their article had been replaced."""
    verdict, change = (apps.get_model("annotations", name) for name in ("Verdict", "VerdictChange"))
    with_article = change.objects.filter(
        verdict=OuterRef("pk"),
        is_current=False,
        changed_at__gte=OuterRef("sentence__article__replaced_by__created_at"),
    )
    replaced = verdict.objects.filter(sentence__article__replaced_by__isnull=False)
    replaced.filter(Exists(with_article), is_current=False).update(is_final=True)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0008_carried_work")]

    operations = [migrations.RunPython(mark_final, migrations.RunPython.noop)]
