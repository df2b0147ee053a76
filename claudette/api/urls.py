from django.urls import include, path

from claudette.api import v1
from claudette.api.views import batches, keys

pages = [
    path("batches/", batches.index, name="batches"),
    path("batches/<uuid:pk>/", batches.detail, name="batch"),
    path("batches/<uuid:pk>/results.<slug:format>", batches.results, name="results"),
    path("batches/<uuid:pk>/cancel/", batches.cancel, name="cancel"),
    path("batches/<uuid:pk>/delete/", batches.delete, name="delete"),
    path("keys/", keys.keys, name="keys"),
    path("keys/<int:pk>/revoke/", keys.revoke, name="revoke"),
    path("keys/webhooks/", keys.add_webhook, name="add_webhook"),
    path("keys/webhooks/<int:pk>/", keys.change_webhook, name="change_webhook"),
]
urlpatterns = [path("api/v1/", include(v1.urls())), path("", include((pages, "api")))]
