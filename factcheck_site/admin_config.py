import axes.apps
from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "factcheck_site.admin_site.FactcheckAdminSite"


class SignInConfig(axes.apps.AppConfig):
    verbose_name = "Sign-in"
