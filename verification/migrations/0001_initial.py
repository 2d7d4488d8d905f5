import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Paraphrase',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64)),
                ('text', models.TextField(blank=True, help_text='Empty if the round trip changed the meaning.')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Placement',
            fields=[
                ('citation', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='placement', serialize=False, to='corpus.citation')),
                ('split', models.CharField(max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name='StoredDataset',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, unique=True)),
                ('storage_folder', models.CharField(max_length=200)),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(choices=[('spans', 'Claim extractor'), ('support', 'Verifier'), ('checkworthy', 'Claim detector'), ('selection', 'Evidence selector'), ('stance', 'Stance model'), ('strength', 'Strength classifier')], max_length=20)),
                ('is_starter', models.BooleanField(default=False)),
                ('storage_folder', models.CharField(blank=True, max_length=200)),
                ('stored_card', models.JSONField(blank=True, default=dict)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='model_versions', to='corpus.project', verbose_name='trained on the answers of')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('data', models.CharField(help_text='What the two were measured on, in words.', max_length=400)),
                ('figures', models.JSONField()),
                ('differences', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.project')),
                ('baseline', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='verification.modelversion')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comparisons', to='verification.modelversion')),
            ],
        ),
        migrations.CreateModel(
            name='Activation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('activated_at', models.DateTimeField(auto_now_add=True)),
                ('rolled_back_at', models.DateTimeField(blank=True, null=True)),
                ('activated_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='activations', to='corpus.project')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='activations', to='verification.modelversion')),
            ],
        ),
        migrations.CreateModel(
            name='ScoredSentence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('score', models.FloatField()),
                ('is_searched', models.BooleanField(default=False, help_text='Every source has answered for it.')),
                ('paraphrase', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='verification.paraphrase')),
                ('sentence', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='unlabelled_score', to='corpus.sentence')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='TrainingRun',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(choices=[('spans', 'Claim extractor'), ('support', 'Verifier'), ('checkworthy', 'Claim detector'), ('selection', 'Evidence selector'), ('stance', 'Stance model'), ('strength', 'Strength classifier')], max_length=20)),
                ('stored_recipe', models.JSONField()),
                ('use_answers', models.BooleanField(default=True)),
                ('dataset', models.CharField(blank=True, max_length=100)),
                ('retrain_every', models.PositiveIntegerField(blank=True, help_text='Run again after this many more settled items, and activate what is better.', null=True)),
                ('is_automatic', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('curve', models.JSONField(blank=True, default=list)),
                ('log', models.TextField(blank=True)),
                ('expected_end', models.DateTimeField(blank=True, null=True)),
                ('job', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('launched_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='training_runs', to='corpus.project')),
                ('start_from', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='verification.modelversion')),
                ('version', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='run', to='verification.modelversion')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='UnlabelledPair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_selected', models.BooleanField(null=True)),
                ('claim', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pairs', to='verification.scoredsentence')),
                ('paraphrase', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='verification.paraphrase')),
                ('passage', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.passage')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='UnlabelledSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('keywords', models.TextField(blank=True, default='climate, global warming, greenhouse, carbon, CO2, emission, methane, fossil fuel, sea level, sea ice, ice sheet, glacier, permafrost, ocean acidification, heat wave, heatwave, drought, wildfire, deforestation, renewable, IPCC', help_text='Separated by commas. An article is used if any of its words starts with one. Leave it empty to use every article.', max_length=10000)),
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.project')),
            ],
        ),
        migrations.AddField(
            model_name='scoredsentence',
            name='unlabelled_set',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sentences', to='verification.unlabelledset'),
        ),
        migrations.AddField(
            model_name='paraphrase',
            name='unlabelled_set',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='paraphrases', to='verification.unlabelledset'),
        ),
        migrations.CreateModel(
            name='FilteredArticle',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('matches', models.BooleanField()),
                ('article', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='keyword_filter', to='corpus.article')),
                ('unlabelled_set', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='articles', to='verification.unlabelledset')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(condition=models.Q(('is_starter', True)), fields=('task',), name='starter_once'),
        ),
        migrations.AddConstraint(
            model_name='unlabelledpair',
            constraint=models.UniqueConstraint(fields=('claim', 'passage'), name='unlabelled_pair_once'),
        ),
        migrations.AddConstraint(
            model_name='paraphrase',
            constraint=models.UniqueConstraint(fields=('unlabelled_set', 'digest'), name='paraphrase_once'),
        ),
    ]
