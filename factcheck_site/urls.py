from django.contrib import admin
from django.contrib.auth import views as auth_views
from django.http import HttpResponse
from django.urls import include, path

urlpatterns = [
    path("", lambda request: HttpResponse("home"), name="home"),
    path("sign-in/", auth_views.LoginView.as_view(), name="login"),
    path("sign-out/", auth_views.LogoutView.as_view(), name="logout"),
    path("admin/", admin.site.urls),
    path("", include("corpus.urls")),
    path("", include("corpus.team.urls")),
    path("projects/<slug:slug>/", include("annotations.workbench.urls")),
    path("projects/<slug:slug>/", include("annotations.quality.urls")),
    path("projects/<slug:slug>/", include("annotations.interchange.urls")),
    path("projects/<slug:slug>/", include("verification.urls")),
]
