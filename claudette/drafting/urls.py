from django.urls import include, path

from claudette.drafting import views

one_draft = [
    path("", views.page, name="page"),
    path("start/", views.start, name="start"),
    path("state/", views.state, name="state"),
    path("passages/<int:number>/", views.change, name="change"),
    path("accept/", views.accept_rest, name="accept_rest"),
    path("redline/", views.redline, name="redline"),
    path("finish/", views.finish, name="finish"),
    path("filed/", views.filed, name="filed"),
    path("discard/", views.discard, name="discard"),
]

app_name = "drafting"
urlpatterns = [path("documents/<uuid:pk>/draft/", include(one_draft))]
