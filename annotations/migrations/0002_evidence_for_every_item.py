import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

LIST_ABSTRACTS = """
    INSERT INTO annotations_evidence (item_id, passage_id, position)
    SELECT item.id, passage.id, passage.position
    FROM annotations_item item
    JOIN corpus_passage passage ON passage.abstract_id = item.abstract_id
    ORDER BY item.id, passage.position
"""
FORGET_ABSTRACTS = """
    DELETE FROM annotations_evidence
    WHERE item_id IN (SELECT id FROM annotations_item WHERE abstract_id IS NOT NULL)
"""


class Migration(migrations.Migration):
    dependencies = [("annotations", "0001_initial")]

    operations = [
        # Neither change alters a table, but SQLite would copy both.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="evidence",
                    name="passage",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="corpus.passage",
                    ),
                ),
                migrations.AlterField(
                    model_name="suggestion",
                    name="created_at",
                    field=models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
            ]
        ),
        migrations.RunSQL(LIST_ABSTRACTS, FORGET_ABSTRACTS),
    ]
