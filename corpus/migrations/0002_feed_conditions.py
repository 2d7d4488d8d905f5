from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='feed',
            name='conditions',
            field=models.JSONField(blank=True, editable=False, null=True),
        ),
    ]
