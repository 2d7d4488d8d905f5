from django.urls import path

from corpus import views

app_name = "corpus"
urlpatterns = [
    path("projects/<slug:slug>/feeds/", views.feed_list, name="feeds"),
    path("projects/<slug:slug>/feeds/<int:feed_id>/", views.change_feed, name="change_feed"),
]
