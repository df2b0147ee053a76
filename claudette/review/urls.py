from django.urls import path

from claudette.review.views import console, document, overview

app_name = "review"
urlpatterns = [
    path("review/", console.queue, name="queue"),
    path("review/disagreements/", console.disputes, name="disputes"),
    path("review/progress/", overview.progress, name="progress"),
    path("review/data/", overview.data, name="data"),
    path("review/data/import/", overview.import_file, name="import"),
    path("review/data/delete-imported/", overview.delete_imported, name="delete_imported"),
    path("review/data/judgements.<slug:format>", overview.export_all, name="export"),
    path("review/documents/<uuid:pk>/", document.work_through, name="document"),
    path("review/documents/<uuid:pk>/sign-off/", document.sign, name="sign_off"),
    path("review/documents/<uuid:pk>/<int:position>/similar/", overview.similar, name="similar"),
    path(
        "review/documents/<uuid:pk>/judgements.<slug:format>",
        overview.export_document,
        name="export_document",
    ),
]
