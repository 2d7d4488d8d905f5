from django.urls import include, path

from notifications import views

app_name = "notifications"

project_routes = [
    path("notices/", views.notices, name="notices"),
    path("settings/notifications/", views.channels, name="channels"),
    path("settings/notifications/test/", views.send_test, name="send_test"),
    path("settings/notifications/<int:delivery_id>/", views.send_again, name="send_again"),
]

urlpatterns = [
    path("account/mail/", views.mail, name="mail"),
    path("projects/<slug:slug>/", include(project_routes)),
]
