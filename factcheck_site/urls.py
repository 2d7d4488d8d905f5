from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, include, path

from factcheck_site.views import accounts, errors, passwords, projects

admin.autodiscover()

project_pages: list[URLPattern | URLResolver] = [
    path("", projects.project_home, name="project"),
    path("", include("annotations.workbench.urls")),
    path("", include("annotations.quality.urls")),
    path("", include("annotations.interchange.urls")),
    path("", include("corpus.evidence.urls")),
    path("", include("corpus.fulltext.urls")),
    path("", include("verification.urls")),
]

urlpatterns = [
    path("", projects.home, name="home"),
    path("setup/<str:token>/", accounts.setup, name="setup"),
    path("sign-in/", accounts.sign_in, name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("forgot/", passwords.ForgotPassword.as_view(), name="forgot_password"),
    path("reset/<uidb64>/<token>/", passwords.ResetPassword.as_view(), name="reset_password"),
    path("account/", accounts.ChangePassword.as_view(), name="account"),
    path("account/tokens/", accounts.new_token, name="new_token"),
    path("account/tokens/<int:token_id>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("api/v1/", include("factcheck_site.api.urls")),
    path("admin/", admin.site.urls),
    path("demo/", projects.demo, name="demo"),
    path("projects/new/", projects.new_project, name="new_project"),
    path("projects/<slug:slug>/", include(project_pages)),
    path("", include("corpus.urls")),
    path("", include("corpus.team.urls")),
    path("", include("notifications.urls")),
]

handler500 = errors.server_error
