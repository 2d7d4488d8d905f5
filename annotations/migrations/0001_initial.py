import annotations.models.imports
import django.db.models.deletion
import django.utils.timezone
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
            name='Claim',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fragments', models.JSONField()),
                ('text', models.TextField()),
                ('citation', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='claims', to='corpus.citation')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='claims', to='corpus.sentence')),
            ],
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('spans', 'Mark the claim'), ('rating', 'Rate the evidence')], max_length=20)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('open', 'Open'), ('review', 'In review'), ('settled', 'Settled'), ('retired', 'Retired')], default='open', max_length=20)),
                ('is_blind', models.BooleanField(default=False)),
                ('is_gold', models.BooleanField(default=False)),
                ('needs_suggestion', models.BooleanField(default=True)),
                ('uncertainty', models.FloatField(default=0)),
                ('answer_count', models.PositiveIntegerField(default=0)),
                ('taken', models.PositiveIntegerField(default=0)),
                ('has_comment', models.BooleanField(default=False)),
                ('resolution', models.JSONField(blank=True, null=True)),
                ('basis', models.CharField(blank=True, choices=[('reviewer', 'Reviewer'), ('annotators', 'Annotators'), ('model', 'Model')], max_length=20)),
                ('dispute', models.CharField(blank=True, choices=[('spans', 'The spans differ'), ('verdicts', 'The verdicts differ'), ('marks', 'The “contradicts” marks differ'), ('uncertain', 'The verdict is uncertain')], max_length=20)),
                ('settled_at', models.DateTimeField(blank=True, null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('abstract', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='items', to='corpus.abstract')),
                ('citation', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='corpus.citation')),
                ('claim', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='annotations.claim')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='corpus.project')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='corpus.sentence')),
            ],
        ),
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model_version', models.CharField(max_length=200)),
                ('content', models.JSONField()),
                ('confidence', models.FloatField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='suggestions', to='annotations.item')),
            ],
        ),
        migrations.AddField(
            model_name='item',
            name='suggestion',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotations.suggestion'),
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('annotation', 'Annotation'), ('review', 'Review'), ('qualification', 'Qualification')], default='annotation', max_length=20)),
                ('imported_name', models.CharField(blank=True, max_length=200)),
                ('content', models.JSONField()),
                ('comment', models.TextField(blank=True)),
                ('revision', models.PositiveIntegerField(default=1)),
                ('outcome', models.CharField(blank=True, choices=[('accepted', 'Accepted'), ('edited', 'Edited'), ('rejected', 'Rejected')], max_length=20)),
                ('seconds', models.FloatField(blank=True, null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('updated_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='answers', to=settings.AUTH_USER_MODEL)),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='annotations.item')),
                ('suggestion', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotations.suggestion')),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('file', models.FileField(blank=True, upload_to=annotations.models.imports.upload_path)),
                ('options', models.JSONField(blank=True, default=dict)),
                ('summary', models.JSONField(blank=True, null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('added_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='corpus.project')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Verdict',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_current', models.BooleanField(default=True)),
                ('label', models.CharField(choices=[('unsupported', 'Unsupported'), ('uncertain', 'Uncertain'), ('supported', 'Supported'), ('unchecked', 'Unchecked')], default='unchecked', max_length=20)),
                ('reason', models.CharField(blank=True, choices=[('unrelated', 'Nothing in the evidence says this'), ('contradicted', 'The evidence contradicts this'), ('disputed', 'The evidence points both ways'), ('pending', 'Not checked yet'), ('no_claim', 'The link has no claim'), ('no_paper', 'The link leads to no paper'), ('not_found', 'The paper was not found'), ('no_abstract', 'The paper has no abstract on record'), ('service_down', 'A paper service did not answer'), ('offline', 'The paper is not in the library, and look-ups are off'), ('search_failed', 'The search for evidence failed'), ('no_sources', 'There was nowhere to search for evidence')], max_length=20)),
                ('basis', models.CharField(blank=True, choices=[('reviewer', 'Reviewer'), ('annotators', 'Annotators'), ('model', 'Model')], max_length=20)),
                ('score', models.FloatField(blank=True, null=True)),
                ('model_version', models.CharField(blank=True, max_length=200)),
                ('confidence', models.FloatField(blank=True, help_text="The model's, in its own verdict.", null=True)),
                ('flags', models.JSONField(blank=True, default=list)),
                ('flag_kinds', models.CharField(blank=True, max_length=100)),
                ('rank', models.PositiveSmallIntegerField(default=0, help_text='The worst have the lowest.')),
                ('updated_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('decided_by', models.CharField(blank=True, max_length=200)),
                ('decided_at', models.DateTimeField(blank=True, null=True)),
                ('is_ruling', models.BooleanField(default=False)),
                ('note', models.TextField(blank=True)),
                ('is_sent_back', models.BooleanField(default=False)),
                ('citation', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='corpus.citation')),
                ('claim', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='verdict', to='annotations.claim')),
                ('item', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotations.item')),
                ('passage', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpus.passage')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='corpus.project')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='corpus.sentence')),
            ],
        ),
        migrations.CreateModel(
            name='VerdictChange',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(choices=[('unsupported', 'Unsupported'), ('uncertain', 'Uncertain'), ('supported', 'Supported'), ('unchecked', 'Unchecked')], max_length=20)),
                ('reason', models.CharField(blank=True, choices=[('unrelated', 'Nothing in the evidence says this'), ('contradicted', 'The evidence contradicts this'), ('disputed', 'The evidence points both ways'), ('pending', 'Not checked yet'), ('no_claim', 'The link has no claim'), ('no_paper', 'The link leads to no paper'), ('not_found', 'The paper was not found'), ('no_abstract', 'The paper has no abstract on record'), ('service_down', 'A paper service did not answer'), ('offline', 'The paper is not in the library, and look-ups are off'), ('search_failed', 'The search for evidence failed'), ('no_sources', 'There was nowhere to search for evidence')], max_length=20)),
                ('basis', models.CharField(blank=True, choices=[('reviewer', 'Reviewer'), ('annotators', 'Annotators'), ('model', 'Model')], max_length=20)),
                ('model_version', models.CharField(blank=True, max_length=200)),
                ('is_current', models.BooleanField(default=True)),
                ('is_sent_back', models.BooleanField(default=False)),
                ('note', models.TextField(blank=True)),
                ('changed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('changed_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('verdict', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='history', to='annotations.verdict')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='AnswerRevision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveIntegerField()),
                ('content', models.JSONField()),
                ('comment', models.TextField(blank=True)),
                ('written_at', models.DateTimeField()),
                ('answer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='history', to='annotations.answer')),
            ],
            options={
                'ordering': ['revision'],
                'constraints': [models.UniqueConstraint(fields=('answer', 'revision'), name='revision_once')],
            },
        ),
        migrations.CreateModel(
            name='Evidence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('passage', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='corpus.passage')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='evidence', to='annotations.item')),
            ],
            options={
                'ordering': ['position'],
                'constraints': [models.UniqueConstraint(fields=('item', 'position'), name='evidence_position_once')],
            },
        ),
        migrations.CreateModel(
            name='Qualification',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('percent', models.PositiveSmallIntegerField()),
                ('passed', models.BooleanField()),
                ('finished_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='qualifications', to='corpus.project')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='qualifications', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'user'), name='qualification_once')],
            },
        ),
        migrations.CreateModel(
            name='Search',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('pending', 'Pending'), ('found', 'Found'), ('nothing_found', 'Nothing Found'), ('failed', 'Failed'), ('no_sources', 'No Sources')], default='pending', max_length=20)),
                ('due_at', models.DateTimeField(blank=True, default=django.utils.timezone.now, null=True)),
                ('candidates', models.JSONField(blank=True, null=True)),
                ('problem', models.TextField(blank=True, help_text='What the sources that failed said.')),
                ('failures', models.PositiveSmallIntegerField(default=0)),
                ('model_version', models.CharField(blank=True, help_text="The selector's.", max_length=200)),
                ('claim', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='search', to='annotations.claim')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='searches', to='corpus.project')),
            ],
            options={
                'verbose_name_plural': 'searches',
                'indexes': [models.Index(condition=models.Q(('due_at__isnull', False)), fields=['project', 'due_at'], name='search_due'), models.Index(condition=models.Q(('candidates__isnull', False)), fields=['project'], name='search_to_select')],
            },
        ),
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('held', 'Held'), ('lapsed', 'Lapsed'), ('skipped', 'Skipped')], default='held', max_length=20)),
                ('expires_at', models.DateTimeField()),
                ('draft', models.JSONField(blank=True, null=True)),
                ('comment', models.TextField(blank=True)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='annotations.item')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leases', to=settings.AUTH_USER_MODEL)),
                ('suggestion', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotations.suggestion')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('state', 'held')), fields=['expires_at'], name='held')],
                'constraints': [models.UniqueConstraint(fields=('item', 'user'), name='lease_once')],
            },
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(fields=['project', 'id'], name='items_in_order'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('needs_suggestion', True)), fields=['project', 'id'], name='item_needs_suggestion'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('state', 'open')), fields=['project', 'kind', 'needs_suggestion', 'id'], name='queue_by_age'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('is_blind', False), ('state', 'open')), fields=['project', 'kind', 'needs_suggestion', '-uncertainty', 'id'], name='queue_by_uncertainty'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('is_blind', True), ('state', 'open')), fields=['project', 'kind', 'needs_suggestion', 'id'], name='queue_of_blind'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('state', 'review')), fields=['project', 'id'], name='in_review'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('has_comment', True)), fields=['project', 'id'], name='commented'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('is_gold', True)), fields=['project', 'id'], name='gold'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(condition=models.Q(('kind', 'spans')), fields=('citation',), name='span_item_once'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(condition=models.Q(('citation__isnull', True), ('kind', 'spans')), fields=('sentence',), name='detection_item_once'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(fields=('claim', 'abstract'), name='rating_item_once'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('claim__isnull', True), ('kind', 'spans')), models.Q(('claim__isnull', False), ('kind', 'rating')), _connector='OR'), name='item_has_subject'),
        ),
        migrations.AddIndex(
            model_name='answer',
            index=models.Index(condition=models.Q(('user__isnull', False)), fields=['user', 'id'], name='answers_in_order'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('item', 'kind', 'user'), name='answer_once'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(condition=models.Q(('user__isnull', True)), fields=('item', 'kind', 'imported_name'), name='imported_answer_once'),
        ),
        migrations.AddIndex(
            model_name='verdict',
            index=models.Index(condition=models.Q(('is_current', True)), fields=['project', 'label'], name='verdict_current'),
        ),
        migrations.AddIndex(
            model_name='verdict',
            index=models.Index(condition=models.Q(('basis', 'reviewer')), fields=['project'], name='verdict_reviewed'),
        ),
        migrations.AddIndex(
            model_name='verdict',
            index=models.Index(condition=models.Q(('is_current', True)), fields=['project', 'rank', '-id'], name='worst_first'),
        ),
        migrations.AddConstraint(
            model_name='verdict',
            constraint=models.UniqueConstraint(condition=models.Q(('claim__isnull', True)), fields=('citation',), name='claimless_verdict_once'),
        ),
        migrations.AddConstraint(
            model_name='verdict',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('flag_kinds__in', ['', 'preprint']), _negated=True), ('basis', 'model'), ('label', 'supported'), _negated=True), name='flag_holds_back'),
        ),
    ]
