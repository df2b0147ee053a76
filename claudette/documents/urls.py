from django.urls import include, path

from claudette.documents.views import actions, home, result

one_document = [
    path("", result.detail, name="detail"),
    path("progress/", result.progress, name="progress"),
    path("clauses/<int:position>/", result.clause, name="clause"),
    path("clauses/<int:position>/feedback/", result.feedback, name="feedback"),
    path("text/", actions.text, name="text"),
    path("original/", actions.original, name="original"),
    path("again/", actions.again, name="again"),
    path("delete/", actions.delete, name="delete"),
]

app_name = "documents"
urlpatterns = [path("", home.home, name="home"), path("documents/<uuid:pk>/", include(one_document))]
