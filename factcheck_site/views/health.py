from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from jobs.models import Queue, Worker


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Ready once the database answers. Work waits safely for a worker, so those are only listed."""
    try:
        served = set(Worker.objects.alive().values_list("queue", flat=True))
    except DatabaseError:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    return JsonResponse({"status": "ok", "workers": {queue: queue in served for queue in Queue}})
