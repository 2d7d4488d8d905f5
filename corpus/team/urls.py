from django.urls import include, path

from corpus.team import views

app_name = "team"

project_routes = [
    path("team/", views.members, name="members"),
    path("team/<int:member_id>/role/", views.set_role, name="set_role"),
    path("team/<int:member_id>/remove/", views.remove, name="remove"),
    path("team/invitations/<int:invitation_id>/revoke/", views.revoke, name="revoke"),
    path("settings/", views.settings, name="settings"),
]

urlpatterns = [
    path("join/<str:token>/", views.join, name="join"),
    path("projects/<slug:slug>/", include(project_routes)),
]
