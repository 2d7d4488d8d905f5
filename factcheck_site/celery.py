import os

from celery import Celery

# Django's checks would import every view, and so delay each start.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("factcheck")
app.set_default()
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.autodiscover_tasks(["annotations.quality"])
app.autodiscover_tasks(["corpus.evidence"], related_name="uploads")
app.autodiscover_tasks(["factcheck_site"], related_name="machines")
