from django.urls import path

from annotations.quality import views

app_name = "quality"
urlpatterns = [
    path("items/", views.items, name="items"),
    path("dashboard/", views.dashboard, name="dashboard"),
    path("dashboard/pair/", views.pair, name="pair"),
]
