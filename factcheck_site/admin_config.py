from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "factcheck_site.admin_site.FactcheckAdminSite"
