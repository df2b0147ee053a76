from django.urls import path

from claudette.operations import views

app_name = "operations"
urlpatterns = [
    path("status/", views.status, name="status"),
    path("metrics", views.metrics, name="metrics"),
    path("healthz", views.healthz, name="healthz"),
    path("livez", views.livez, name="livez"),
]
