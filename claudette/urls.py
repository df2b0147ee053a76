from django.urls import include, path

APPS = "accounts documents drafting portfolio review knowledge rule_editor learning api operations"

urlpatterns = [path("", include(f"claudette.{app}.urls")) for app in APPS.split()]
