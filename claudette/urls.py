from django.urls import include, path

APPS = "accounts documents portfolio review knowledge policy learning api operations"

urlpatterns = [path("", include(f"claudette.{app}.urls")) for app in APPS.split()]
