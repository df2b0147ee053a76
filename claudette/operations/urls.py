from django.urls import path

from claudette.operations import views

app_name = "operations"
urlpatterns = [path("status/", views.status, name="status"), path("metrics", views.metrics, name="metrics")]
