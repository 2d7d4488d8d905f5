import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='CredibleSource',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('address', models.CharField(help_text='Such as example.org, which covers its subdomains, or example.org/science.', max_length=300, unique=True)),
            ],
            options={
                'ordering': ['address'],
            },
        ),
        migrations.CreateModel(
            name='Paper',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('pmid', models.CharField(blank=True, max_length=20, verbose_name='PMID')),
                ('pmcid', models.CharField(blank=True, max_length=20, verbose_name='PMCID')),
                ('doi', models.CharField(blank=True, max_length=300, verbose_name='DOI')),
                ('title', models.TextField(blank=True)),
                ('journal', models.TextField(blank=True)),
                ('year', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('publication_types', models.JSONField(blank=True, default=list)),
                ('species', models.JSONField(blank=True, default=list)),
                ('notice', models.CharField(blank=True, choices=[('retracted', 'Retracted'), ('concern', 'Expression of concern'), ('corrected', 'Corrected')], max_length=20)),
                ('is_preprint', models.BooleanField(default=False)),
                ('checked_at', models.DateTimeField(blank=True, help_text='When the services last gave a full answer about it.', null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='ResearchDomain',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(help_text='Such as example.org. It covers its subdomains.', max_length=253, unique=True)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='OfferedDomain',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('list_name', models.CharField(max_length=40)),
                ('name', models.CharField(max_length=253)),
            ],
            options={
                'default_permissions': (),
                'constraints': [models.UniqueConstraint(fields=('list_name', 'name'), name='offered_once')],
            },
        ),
        migrations.CreateModel(
            name='Abstract',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField(default=1)),
                ('source', models.CharField(help_text='The service that gave it, or “user”.', max_length=40)),
                ('digest', models.CharField(blank=True, editable=False, max_length=64)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='abstracts', to='corpus.paper')),
            ],
        ),
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, unique=True)),
                ('slug', models.SlugField(max_length=80, unique=True)),
                ('guidelines', models.TextField(blank=True, help_text='Shown to annotators beside each item.')),
                ('is_demo', models.BooleanField(default=False, editable=False)),
                ('is_scratch', models.BooleanField(default=False, editable=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('overlap', models.PositiveSmallIntegerField(default=1, help_text='Two or more gives agreement figures, and sends disagreements to review. Raising it reopens the items that annotators settled with fewer answers. A worker does that if they are many.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(20)], verbose_name='people for each item')),
                ('queue_order', models.CharField(choices=[('age', 'Oldest first'), ('uncertainty', 'Where the model is least sure first')], default='age', max_length=20)),
                ('lease_minutes', models.PositiveSmallIntegerField(default=30, help_text='An item left unanswered for this long goes to somebody else.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10080)], verbose_name='minutes that a person may hold an item')),
                ('blind_percent', models.PositiveSmallIntegerField(default=10, help_text="The share of items that annotators answer without the model's suggestion. A change applies to those that nobody has held or answered.", validators=[django.core.validators.MaxValueValidator(100)], verbose_name='blind items (%)')),
                ('pass_percent', models.PositiveSmallIntegerField(blank=True, help_text='Annotators get no other work until they score this on the gold items, even those who have started. Mark some as gold first. Empty means no such round.', null=True, validators=[django.core.validators.MaxValueValidator(100)], verbose_name='qualification pass mark (%)')),
                ('claims', models.CharField(choices=[('cited', 'Claims that link to research'), ('uncited', 'Claims that cite nothing'), ('all', 'Both')], default='cited', help_text='For articles added from now on, by feeds and imports too. A single check can choose otherwise.', max_length=20, verbose_name='claims to check')),
                ('detection_threshold', models.FloatField(default=0.9, help_text='A sentence that cites nothing is checked if the claim detector scores it above this, from 0 to 1. Lower it to check more sentences.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)])),
                ('review_threshold', models.FloatField(default=0.8, help_text='From 0 to 1. A verdict of which the model is less sure is marked as needing review, as is every uncertain or flagged one.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)], verbose_name='confidence that skips review')),
            ],
            options={
                'ordering': ['name'],
                'constraints': [models.CheckConstraint(condition=models.Q(('overlap__gte', 1)), name='project_overlap_positive'), models.CheckConstraint(condition=models.Q(('blind_percent__lte', 100)), name='project_blind_share')],
            },
        ),
        migrations.CreateModel(
            name='Passage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField(default=0)),
                ('section', models.TextField(blank=True)),
                ('text', models.TextField()),
                ('source_title', models.TextField(blank=True)),
                ('source_url', models.TextField(blank=True)),
                ('digest', models.CharField(editable=False, max_length=64, null=True)),
                ('retrieved_at', models.DateTimeField(blank=True, help_text='When a search first found it.', null=True)),
                ('abstract', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='passages', to='corpus.abstract')),
                ('project', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='passages', to='corpus.project')),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.CreateModel(
            name='PaperKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=320)),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='keys', to='corpus.paper')),
                ('project', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.project')),
            ],
        ),
        migrations.AddField(
            model_name='paper',
            name='project',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='papers', to='corpus.project'),
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('annotator', 'Annotator'), ('reviewer', 'Reviewer'), ('admin', 'Admin')], default='annotator', max_length=20)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='corpus.project')),
            ],
        ),
        migrations.CreateModel(
            name='LibraryUpload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('content', models.BinaryField()),
                ('skip_bad_rows', models.BooleanField(default=False)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='library_uploads', to='corpus.project')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='LibraryDocument',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(editable=False, max_length=64)),
                ('title', models.TextField(blank=True)),
                ('url', models.TextField(blank=True)),
                ('file_name', models.TextField(blank=True)),
                ('sentences', models.JSONField()),
                ('size', models.PositiveIntegerField(help_text='How many sentences it has.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='library_documents', to='corpus.project')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('annotator', 'Annotator'), ('reviewer', 'Reviewer'), ('admin', 'Admin')], default='annotator', max_length=20)),
                ('note', models.CharField(blank=True, max_length=200)),
                ('token_digest', models.CharField(max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('expires_at', models.DateTimeField()),
                ('accepted_at', models.DateTimeField(blank=True, null=True)),
                ('revoked_at', models.DateTimeField(blank=True, null=True)),
                ('accepted_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('created_by', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='corpus.project')),
            ],
        ),
        migrations.CreateModel(
            name='Feed',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=600, verbose_name='URL')),
                ('title', models.TextField(blank=True)),
                ('is_paused', models.BooleanField(default=False)),
                ('polled_at', models.DateTimeField(blank=True, null=True, verbose_name='last poll')),
                ('error', models.TextField(blank=True, help_text='Why the last poll failed.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='feeds', to='corpus.project')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Article',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.TextField(blank=True)),
                ('url', models.TextField(blank=True)),
                ('publisher', models.TextField(blank=True)),
                ('published_on', models.DateField(blank=True, null=True)),
                ('digest', models.CharField(max_length=64)),
                ('story', models.CharField(blank=True, editable=False, max_length=320)),
                ('version', models.PositiveIntegerField(default=1)),
                ('claims', models.CharField(choices=[('cited', 'Claims that link to research'), ('uncited', 'Claims that cite nothing'), ('all', 'Both')], default='cited', max_length=20, verbose_name='claims to check')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('added_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('replaced_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='earlier_versions', to='corpus.article')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='articles', to='corpus.project')),
            ],
        ),
        migrations.CreateModel(
            name='Sentence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('paragraph', models.PositiveIntegerField(default=0)),
                ('kind', models.CharField(choices=[('body', 'Body'), ('heading', 'Heading'), ('reference', 'Reference')], default='body', max_length=20)),
                ('text', models.TextField()),
                ('other_links', models.JSONField(blank=True, default=list)),
                ('needs_detection', models.BooleanField(default=False, editable=False)),
                ('article', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='sentences', to='corpus.article')),
            ],
            options={
                'ordering': ['article_id', 'position'],
            },
        ),
        migrations.CreateModel(
            name='Citation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('url', models.TextField()),
                ('key', models.CharField(blank=True, editable=False, max_length=320)),
                ('state', models.CharField(choices=[('pending', 'Looking for the paper'), ('resolved', 'Abstract found'), ('not_found', 'Paper not found'), ('no_abstract', 'The paper has no abstract on record'), ('service_down', 'A paper service did not answer'), ('offline', 'Not in the library, and look-ups are off')], default='pending', max_length=20)),
                ('problem', models.TextField(blank=True, help_text='Why there is no abstract, for the user.')),
                ('failures', models.PositiveSmallIntegerField(default=0, editable=False)),
                ('retry_at', models.DateTimeField(blank=True, editable=False, null=True)),
                ('abstract', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='citations', to='corpus.abstract')),
                ('paper', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='citations', to='corpus.paper')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='citations', to='corpus.sentence')),
            ],
            options={
                'ordering': ['sentence_id', 'start', 'pk'],
            },
        ),
        migrations.CreateModel(
            name='SourceChoice',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('sources', models.JSONField(default=list)),
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.project')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='FeedEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=320)),
                ('url', models.TextField()),
                ('revision', models.TextField(blank=True)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('stored', 'Stored'), ('failed', 'Failed')], default='waiting', max_length=20)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
                ('feed', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='corpus.feed')),
            ],
            options={
                'verbose_name_plural': 'feed entries',
                'constraints': [models.UniqueConstraint(fields=('feed', 'key'), name='feed_entry_once')],
            },
        ),
        migrations.AddConstraint(
            model_name='abstract',
            constraint=models.UniqueConstraint(fields=('paper', 'version'), name='abstract_version_once'),
        ),
        migrations.AddConstraint(
            model_name='passage',
            constraint=models.UniqueConstraint(fields=('abstract', 'position'), name='passage_position_once'),
        ),
        migrations.AddConstraint(
            model_name='passage',
            constraint=models.UniqueConstraint(fields=('project', 'digest'), name='passage_found_once'),
        ),
        migrations.AddConstraint(
            model_name='paperkey',
            constraint=models.UniqueConstraint(fields=('key', 'project'), name='library_key_once'),
        ),
        migrations.AddConstraint(
            model_name='paperkey',
            constraint=models.UniqueConstraint(condition=models.Q(('project', None)), fields=('key',), name='shared_key_once'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(fields=('project', 'user'), name='member_once'),
        ),
        migrations.AddIndex(
            model_name='librarydocument',
            index=models.Index(fields=['project', 'id', 'size'], name='document_sizes'),
        ),
        migrations.AddConstraint(
            model_name='librarydocument',
            constraint=models.UniqueConstraint(fields=('project', 'key'), name='document_once'),
        ),
        migrations.AddConstraint(
            model_name='feed',
            constraint=models.UniqueConstraint(fields=('project', 'url'), name='feed_once'),
        ),
        migrations.AddIndex(
            model_name='article',
            index=models.Index(fields=['project', 'story'], name='article_story'),
        ),
        migrations.AddIndex(
            model_name='article',
            index=models.Index(fields=['project', 'id'], name='articles_in_order'),
        ),
        migrations.AddConstraint(
            model_name='article',
            constraint=models.UniqueConstraint(fields=('project', 'digest'), name='article_once'),
        ),
        migrations.AddIndex(
            model_name='sentence',
            index=models.Index(condition=models.Q(('needs_detection', True)), fields=['article', 'position'], name='sentence_needs_detection'),
        ),
        migrations.AddConstraint(
            model_name='sentence',
            constraint=models.UniqueConstraint(fields=('article', 'position'), name='sentence_position_once'),
        ),
        migrations.AddIndex(
            model_name='citation',
            index=models.Index(fields=['key'], name='citation_key'),
        ),
        migrations.AddIndex(
            model_name='citation',
            index=models.Index(fields=['state'], name='citation_state'),
        ),
        migrations.AddConstraint(
            model_name='citation',
            constraint=models.CheckConstraint(condition=models.Q(('start__lt', models.F('end'))), name='citation_has_anchor'),
        ),
    ]
