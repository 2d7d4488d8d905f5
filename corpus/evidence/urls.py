from django.urls import path

from corpus.evidence import views

app_name = "evidence"
urlpatterns = [
    path("evidence/", views.library_page, name="library"),
    path("evidence/sources/", views.choose_sources, name="sources"),
    path("evidence/<int:document_id>/", views.document_page, name="document"),
]
