from django.shortcuts import render
from django.urls import path

from claudette.accounts.access import requires
from claudette.accounts.models import Role

page = requires(Role.VIEWER)(lambda request, pk=None: render(request, "base.html"))

app_name = "documents"
urlpatterns = [path("", page, name="home"), path("documents/<uuid:pk>/", page, name="detail")]
