from django.db import migrations, models


def tell_uploads_apart(apps, schema_editor):
    """A document belongs to the upload whose job was at work when it was stored."""
    documents = apps.get_model("corpus", "LibraryDocument").objects
    uploads = apps.get_model("corpus", "LibraryUpload").objects.filter(job__finished_at__isnull=False)
    spans = uploads.values_list("pk", "project", "job__created_at", "job__finished_at")
    for pk, project, start, end in spans.order_by("job__finished_at"):
        unclaimed = documents.filter(project=project, upload_key="", created_at__range=(start, end))
        unclaimed.update(upload_key=f"upload-{pk}")


class Migration(migrations.Migration):
    dependencies = [("corpus", "0004_search_indexes")]

    operations = [
        migrations.AddField(
            model_name="librarydocument",
            name="upload_key",
            field=models.CharField(blank=True, editable=False, max_length=64),
        ),
        migrations.RunPython(tell_uploads_apart, migrations.RunPython.noop),
    ]
