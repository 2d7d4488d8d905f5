from django.urls import path

from annotations.interchange import views

app_name = "interchange"
urlpatterns = [
    path("files/", views.files, name="files"),
    path("files/export/", views.export, name="export"),
    path("files/<int:upload_id>/", views.upload, name="upload"),
    path("files/<int:upload_id>/discard/", views.discard, name="discard"),
    path("files/<int:upload_id>/undo/", views.undo, name="undo"),
]
