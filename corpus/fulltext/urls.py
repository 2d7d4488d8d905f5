from django.urls import path

from corpus.fulltext import views

app_name = "fulltext"
urlpatterns = [
    path("papers/<int:paper_id>/", views.paper_page, name="paper"),
    path("passages/<int:passage_id>/", views.passage_page, name="passage"),
]
