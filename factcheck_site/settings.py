"""Settings, read from the environment. docs/deployment.md lists the variables."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF

from factcheck_site.addresses import mail_server, site_address
from factcheck_site.home import open_home, secret_key, shared_cache, storage_at
from ml.int8 import exports

django_stubs_ext.monkeypatch()
env = environ.Env()

# The wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

FACTCHECK_HOME = open_home()
DATASETS_DIR = Path(env.str("FACTCHECK_DATASETS", str(FACTCHECK_HOME / "datasets")))
ENCODERS_DIR = Path(folder) if (folder := env.str("FACTCHECK_ENCODERS", "")) else None
DEVICE = env.str("FACTCHECK_DEVICE", "auto")
INT8 = env.bool("FACTCHECK_INT8", True)
INT8_DIR = Path(env.str("FACTCHECK_INT8_FOLDER", "") or exports.default_folder())
PREDICTION_CACHE = FACTCHECK_HOME / "predictions.sqlite3"
TO_GERMAN_MODEL = env.str("FACTCHECK_TO_GERMAN_MODEL", "Helsinki-NLP/opus-mt-en-de")
TO_ENGLISH_MODEL = env.str("FACTCHECK_TO_ENGLISH_MODEL", "Helsinki-NLP/opus-mt-de-en")

OFFLINE = env.bool("FACTCHECK_OFFLINE", False)
# flair fetches its embeddings by itself, and can be told how only through the environment.
os.environ.setdefault("FLAIR_CACHE_ROOT", str(FACTCHECK_HOME / "flair"))
os.environ["FLAIR_OFFLINE"] = "1" if OFFLINE else ""
CONTACT_EMAIL = env.str("FACTCHECK_CONTACT_EMAIL", "")
NCBI_API_KEY = env.str("FACTCHECK_NCBI_API_KEY", "")
OPENALEX_API_KEY = env.str("FACTCHECK_OPENALEX_API_KEY", "")
PUBMED_URL = env.str("FACTCHECK_PUBMED_URL", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/")
EUROPEPMC_URL = env.str(
    "FACTCHECK_EUROPEPMC_URL", "https://www.ebi.ac.uk/europepmc/webservices/rest/"
)
CROSSREF_URL = env.str("FACTCHECK_CROSSREF_URL", "https://api.crossref.org/")
OPENALEX_URL = env.str("FACTCHECK_OPENALEX_URL", "https://api.openalex.org/")
DOI_URL = env.str("FACTCHECK_DOI_URL", "https://doi.org/")
WIKIPEDIA_URL = env.str("FACTCHECK_WIKIPEDIA_URL", "https://en.wikipedia.org/w/api.php")
SEARXNG_URL = env.str("FACTCHECK_SEARXNG_URL", "")
BRAVE_URL = env.str("FACTCHECK_BRAVE_URL", "https://api.search.brave.com/res/v1/web/search")
BRAVE_API_KEY = env.str("FACTCHECK_BRAVE_API_KEY", "").strip()
GOOGLE_URL = env.str("FACTCHECK_GOOGLE_URL", "https://www.googleapis.com/customsearch/v1")
GOOGLE_API_KEY = env.str("FACTCHECK_GOOGLE_API_KEY", "").strip()
GOOGLE_ENGINE_ID = env.str("FACTCHECK_GOOGLE_ENGINE_ID", "").strip()
# `host:port` pairs that users' URLs may reach although they are private, such as an intranet CMS.
TRUSTED_PRIVATE_HOSTS: list[str] = env.list("FACTCHECK_TRUSTED_PRIVATE_HOSTS", default=[])

SITE_URL = site_address(env.str("FACTCHECK_SITE_URL", ""))
_MAIL = mail_server(env.str("FACTCHECK_SMTP_URL", "").strip(), SITE_URL)
# With no host, the site sends no mail.
EMAIL_HOST = _MAIL.get("EMAIL_HOST", "")
EMAIL_PORT = _MAIL.get("EMAIL_PORT", 25)
EMAIL_HOST_USER = _MAIL.get("EMAIL_HOST_USER") or ""
EMAIL_HOST_PASSWORD = _MAIL.get("EMAIL_HOST_PASSWORD") or ""
EMAIL_USE_TLS = _MAIL.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = _MAIL.get("EMAIL_USE_SSL", False)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = (
    env.str("FACTCHECK_MAIL_FROM", "") or f"Factcheck <factcheck@{urlsplit(SITE_URL).hostname}>"
)

JOB_LOST_AFTER_SECONDS = env.float("FACTCHECK_JOB_LOST_AFTER_SECONDS", 45)

SECRET_KEY = env.str("FACTCHECK_SECRET_KEY", "") or secret_key(FACTCHECK_HOME)
DEBUG = env.bool("FACTCHECK_DEBUG", False)
PUBLIC_HOSTS: list[str] = env.list("FACTCHECK_HOSTS", default=[])
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *PUBLIC_HOSTS]
if env.bool("FACTCHECK_HTTPS", False):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **{name: [NONE] for name in ("default-src", "base-uri", "frame-ancestors")},
        **{name: [SELF] for name in ("script-src", "style-src", "connect-src", "form-action")},
        # The API reference keeps its icons inside its style sheet.
        "img-src": [SELF, "data:"],
    }
}

INSTALLED_APPS = [
    "factcheck_site",
    "notifications",
    "verification",
    "annotations",
    "corpus",
    "jobs",
    "factcheck_site.admin_config.AdminConfig",
    "factcheck_site.admin_config.SignInConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "csp",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "csp.middleware.CSPMiddleware",
    "factcheck_site.middleware.add_headers",
    "factcheck_site.middleware.shut_way_out",
    "factcheck_site.middleware.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "factcheck_site.repeats.answer_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "factcheck_site.middleware.explain_form_addresses",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "factcheck_site.urls"
WSGI_APPLICATION = "factcheck_site.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "corpus.access.current_project",
            ],
        },
    },
]

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": FACTCHECK_HOME / "factcheck.sqlite3",
        }
    }
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # IMMEDIATE makes a writer wait for the lock, where a late upgrade from reading would fail.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL",
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

JOBS_CELERY_APP = "factcheck_site.celery.app"
EMBEDDED_BROKER = FACTCHECK_HOME / "broker.sqlite3"
CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or f"sqla+sqlite:///{EMBEDDED_BROKER}"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# A job that the broker did not take is sent again from the job table, so a request never waits.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# No limit, since an acknowledgement that fails while Redis is down holds its place in the limit for
# good, and the worker would take no more jobs. The solo pool takes one at a time all the same.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_REDIRECT_STDOUTS = False

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By name and address together, so that a stranger's guesses do not lock the owner out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "factcheck_site.guessing.client_address"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"
AXES_ENABLE_RETRY_AFTER_HEADER = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
# Axes stores and logs the rest of a failed form. `next` may hold an invitation link.
AXES_SENSITIVE_PARAMETERS = [
    *("username", "old_password", "new_password1", "new_password2"),
    *("email", "next", "csrfmiddlewaretoken"),
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "factcheck_site.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "factcheck_site.api.parsing.AlwaysJSON",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_PAGINATION_CLASS": "factcheck_site.api.pagination.Pagination",
    "DEFAULT_PARSER_CLASSES": ["factcheck_site.api.parsing.JSONParser"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "factcheck_site.api.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": [
        "factcheck_site.api.throttling.Throttle",
        "factcheck_site.api.throttling.CostlyThrottle",
    ],
    "EXCEPTION_HANDLER": "factcheck_site.api.errors.handle_error",
}
API_RATES = {
    "requests": env.str("FACTCHECK_API_RATE", "3000/minute"),
    "costly": env.str("FACTCHECK_API_COSTLY_RATE", "300/minute"),
}
_IN_THIS_PROCESS = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
CACHES = {
    "default": _IN_THIS_PROCESS,
    "requests": shared_cache(CELERY_BROKER_URL) or _IN_THIS_PROCESS,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Factcheck API",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    # Each choice list stays beside its field, since many fields are named `kind` or `state`.
    "POSTPROCESSING_HOOKS": [],
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SORT_OPERATIONS": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "defaultModelsExpandDepth": -1},
}

TIME_ZONE = env.str("FACTCHECK_TIME_ZONE", "UTC")
USE_I18N = False
USE_TZ = True

MEDIA_ROOT = FACTCHECK_HOME / "storage"
SHARED_STORAGE = env.str("FACTCHECK_STORAGE", "")
STORAGES = {
    "default": storage_at(SHARED_STORAGE),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20
STATIC_URL = "static/"
STATICFILES_DIRS = [_ASSETS / "static"]
# Served from the installed package, so that no install needs a `collectstatic` step.
WHITENOISE_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": env.str("FACTCHECK_LOG_LEVEL", "WARNING")},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
