from django.urls import include, path

from claudette.knowledge.views import browsing, changing, refuting

pages = [
    path("", browsing.index, name="index"),
    path("export/", browsing.export, name="export"),
    path("import/", changing.import_pack, name="import"),
    path("new/", changing.write, name="write"),
    path("unexplained/", browsing.unexplained, name="unexplained"),
    path("sensitivity/", changing.sensitivity, name="sensitivity"),
    path("previews/<int:pk>/", changing.preview, name="preview"),
    path("reanalyse/", changing.reanalyse, name="reanalyse"),
    path("safeguards/", browsing.safeguards, name="safeguards"),
    path("not-this-one/<uuid:pk>/", refuting.refuted, name="refuted"),
    path("not-this-one/<uuid:pk>/<int:position>/<str:category>/", refuting.refute, name="refute"),
    path("id/<str:key>/", browsing.detail, name="detail"),
    path("id/<str:key>/edit/", changing.edit, name="edit"),
    path("id/<str:key>/retire/", changing.retire, name="retire"),
]

app_name = "knowledge"
urlpatterns = [path("rationales/", include(pages))]
