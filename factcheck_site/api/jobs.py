from django.db.models import Q, QuerySet
from rest_framework import mixins, serializers

from corpus.models import Role
from factcheck_site.api.base import ProjectEndpoint
from jobs.models import Job, Queue


class JobSerializer(serializers.ModelSerializer[Job]):
    kind = serializers.SerializerMethodField()
    is_finished = serializers.BooleanField()
    lacks_worker = serializers.BooleanField(help_text="It waits, and no worker is running.")

    class Meta:
        model = Job
        fields = [
            *("id", "kind", "state", "is_finished", "lacks_worker", "done", "total", "message"),
            *("error", "created_at", "started_at", "finished_at"),
        ]

    def get_kind(self, job: Job) -> str:
        return job.kind.rpartition(".")[2]


class JobWithResultSerializer(JobSerializer):
    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "result"]


class Jobs(mixins.RetrieveModelMixin, ProjectEndpoint):
    """The state of the project's background work. Feeds' and training's jobs are for admins."""

    needs = Role.REVIEWER
    serializer_class = JobWithResultSerializer

    def get_queryset(self) -> QuerySet[Job]:
        project = self.project
        ours = Q(arguments__project_id=project.pk) | Q(pk__in=project.uploads.values("job"))
        if not self.role.includes(Role.ADMIN):
            return Job.objects.filter(ours).exclude(queue=Queue.TRAINING)
        of_feeds = Q(arguments__feed_id__in=list(project.feeds.values_list("pk", flat=True)))
        return Job.objects.filter(ours | of_feeds | Q(pk__in=project.training_runs.values("job")))
