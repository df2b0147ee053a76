from django.urls import include, path

from claudette.documents.views import home, result

one_document = [
    path("", result.detail, name="detail"),
    path("progress/", result.progress, name="progress"),
    path("clauses/<int:position>/", result.clause, name="clause"),
    path("text/", result.text, name="text"),
    path("original/", result.original, name="original"),
    path("again/", result.again, name="again"),
]

app_name = "documents"
urlpatterns = [path("", home.home, name="home"), path("documents/<uuid:pk>/", include(one_document))]
