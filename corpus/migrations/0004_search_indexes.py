from django.db import migrations


class Migration(migrations.Migration):
    """Makes an installation migrate, after which `corpus.search.ensure_indexes` runs."""

    dependencies = [("corpus", "0003_keys_of_links_and_rows")]
