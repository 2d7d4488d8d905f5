"""The product's settings, in a throwaway home and with no way to an outside service."""

import atexit
import os
import shutil
import tempfile

os.environ["FACTCHECK_HOME"] = tempfile.mkdtemp(prefix="factcheck-tests-")
atexit.register(shutil.rmtree, os.environ["FACTCHECK_HOME"], ignore_errors=True)
os.environ["FACTCHECK_OFFLINE"] = "true"
# A search service with no address is never asked, even by a test or a subprocess that goes online.
for service in ("WIKIPEDIA", "SEARXNG", "BRAVE", "GOOGLE"):
    os.environ[f"FACTCHECK_{service}_URL"] = ""
# The user's own database, broker and storage are never touched.
os.environ["DATABASE_URL"] = os.environ.get("FACTCHECK_TEST_DATABASE_URL", "")
os.environ["CELERY_BROKER_URL"] = os.environ["FACTCHECK_STORAGE"] = ""
os.environ["FACTCHECK_SMTP_URL"] = os.environ["FACTCHECK_SITE_URL"] = ""
# Playwright keeps an event loop in the test's thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from factcheck_site.settings import *  # noqa: E402, F403
from factcheck_site.settings import DATABASES, FACTCHECK_HOME  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
DATABASES["default"]["CONN_MAX_AGE"] = 0
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, because threads cannot share an in-memory database as processes share a real one.
    DATABASES["default"]["TEST"] = {"NAME": FACTCHECK_HOME / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    # Its lock is not fair, so on a busy machine one of twenty threads may wait for a whole test.
    DATABASES["default"]["OPTIONS"]["timeout"] = 300
