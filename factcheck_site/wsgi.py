from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

application = get_wsgi_application()
# Before gunicorn forks, so that its processes share the views and none is slow to answer at first.
import_module(settings.ROOT_URLCONF)
