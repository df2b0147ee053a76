from django.urls import path

from claudette.learning import views

app_name = "learning"
urlpatterns = [
    path("models/", views.models, name="models"),
    path("models/<slug:family>/", views.models, name="family"),
    path("models/<slug:family>/retrain/", views.retrain, name="retrain"),
    path("models/<slug:family>/automate/", views.automate, name="automate"),
    path("models/<slug:family>/<int:number>/", views.run, name="run"),
    path("models/<slug:family>/<int:number>/cancel/", views.cancel, name="cancel"),
    path("models/<slug:family>/<int:number>/promote/", views.promote, name="promote"),
]
