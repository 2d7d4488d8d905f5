import gc
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from factcheck_site.celery import app

application = get_wsgi_application()
# Before gunicorn forks, so that its processes share the views and none is slow to answer at first.
import_module(settings.ROOT_URLCONF)
# The Jobs page can retry a job of any kind.
app.loader.import_default_modules()
# What is loaded by now stays for good. The collector need not read it, nor unshare its memory.
gc.freeze()
gc.set_threshold(10_000)
