import django.db.models.deletion
from django.db import migrations, models

from corpus.bulk import batches
from corpus.links import link_key
from corpus.text import digest_of


def file_other_links(apps, schema_editor):
    keys = apps.get_model("corpus", "OtherLinkKey")
    sentences = apps.get_model("corpus", "Sentence").objects.exclude(other_links=[]).order_by()
    rows = sentences.values_list("pk", "article__project", "other_links")
    for batch in batches(rows.iterator()):
        keys.objects.bulk_create(
            keys(sentence_id=pk, project_id=project_id, key=key)
            for pk, project_id, links in batch
            for key in sorted({link_key(url) for _, _, url in links})
        )


def key_titled_rows_by_their_words(apps, schema_editor):
    """So that adding their file again still adds nothing."""
    documents = apps.get_model("corpus", "LibraryDocument").objects
    for each in documents.filter(url="").exclude(file_name="").iterator():
        if each.key == digest_of(("excerpts", each.title)):
            key = digest_of(("titled", each.title, *each.sentences))
            documents.filter(pk=each.pk).update(key=key)


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0002_feed_conditions'),
    ]

    operations = [
        migrations.CreateModel(
            name='OtherLinkKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=320)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.project')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='other_link_keys', to='corpus.sentence')),
            ],
            options={
                'default_permissions': (),
                'indexes': [models.Index(fields=['project', 'key'], name='other_link_key')],
            },
        ),
        migrations.RunPython(file_other_links, migrations.RunPython.noop),
        migrations.RunPython(key_titled_rows_by_their_words, migrations.RunPython.noop),
    ]
