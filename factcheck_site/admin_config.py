import axes.apps
from django.contrib.admin import apps


class AdminConfig(apps.SimpleAdminConfig):
    """The admin pages are loaded with the URLs, since commands have no use for them."""

    default_site = "factcheck_site.admin_site.FactcheckAdminSite"


class SignInConfig(axes.apps.AppConfig):
    verbose_name = "Sign-in"
