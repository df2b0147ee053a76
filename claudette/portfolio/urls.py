from django.urls import path

from claudette.portfolio.views import documents, services, survey, versions

app_name = "portfolio"
urlpatterns = [
    path("portfolio/", survey.heat_map, name="heat_map"),
    path("portfolio/search/", survey.clauses, name="search"),
    path("portfolio/services/", services.index, name="services"),
    path("portfolio/services/new/", services.edit, name="new_service"),
    path("portfolio/services/<int:pk>/", services.detail, name="service"),
    path("portfolio/services/<int:pk>/edit/", services.edit, name="edit_service"),
    path("portfolio/services/<int:pk>/upload/", services.upload, name="upload_version"),
    path("portfolio/services/<int:pk>/check/", services.check_now, name="check"),
    path("portfolio/services/<int:pk>/follow/", services.follow, name="follow"),
    path("portfolio/services/<int:pk>/delete/", services.delete, name="delete_service"),
    path("portfolio/versions/<int:pk>/remove/", versions.remove, name="remove_version"),
    path("portfolio/compare/", versions.choose, name="choose"),
    path("portfolio/compare/<uuid:old>/<uuid:new>/", versions.compare, name="compare"),
    path("documents/<uuid:pk>/file/", versions.file_document, name="file_document"),
    path("documents/<uuid:pk>/standing/", survey.standing, name="standing"),
    path("documents/<uuid:pk>/report/<slug:format>/", documents.report, name="report"),
    path("documents/<uuid:pk>/rename/", documents.rename, name="rename_document"),
    path("documents/<uuid:pk>/delete/", documents.delete, name="delete_document"),
    path("documents/<uuid:pk>/clauses/<int:position>/feedback/", documents.feedback, name="feedback"),
]
