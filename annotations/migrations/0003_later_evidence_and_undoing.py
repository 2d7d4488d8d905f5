import django.db.models.deletion
from django.db import migrations, models


def mark_rulings_made_without_evidence(apps, schema_editor):
    """Their evidence is scored again, which sends back those that it speaks against."""
    verdicts = apps.get_model("annotations", "Verdict").objects
    rulings = verdicts.filter(is_ruling=True, is_current=True)
    early = rulings.filter(passage=None, item__created_at__gt=models.F("decided_at"))
    early.update(rested_on="nothing")
    overtaken = rulings.filter(models.Q(rested_on="nothing") | models.Q(item__state="retired"))
    items = apps.get_model("annotations", "Item").objects.filter(state__in=["waiting", "open"])
    items.filter(claim__in=overtaken.values("claim")).update(needs_suggestion=True)


class Migration(migrations.Migration):

    dependencies = [
        ('annotations', '0002_evidence_for_every_item'),
        ('corpus', '0001_initial'),
        ('jobs', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='upload',
            name='stored',
            field=models.JSONField(blank=True, default=dict, editable=False),
        ),
        migrations.AddField(
            model_name='upload',
            name='undo_job',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job'),
        ),
        migrations.AddField(
            model_name='verdict',
            name='opposing',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpus.passage'),
        ),
        migrations.AddField(
            model_name='verdict',
            name='rested_on',
            field=models.CharField(blank=True, choices=[('nothing', 'There was no evidence here yet'), ('earlier', 'Evidence that has been replaced')], max_length=20),
        ),
        migrations.AlterField(
            model_name='search',
            name='state',
            field=models.CharField(choices=[('pending', 'Pending'), ('found', 'Found'), ('again', 'Again'), ('nothing_found', 'Nothing Found'), ('failed', 'Failed'), ('no_sources', 'No Sources')], default='pending', max_length=20),
        ),
        migrations.RunPython(mark_rulings_made_without_evidence, migrations.RunPython.noop),
    ]
