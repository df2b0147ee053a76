from django.urls import path

from claudette.policy import views

app_name = "policy"
urlpatterns = [
    path("rules/", views.editor, name="editor"),
    *(
        path(f"rules/{action}/", views.edit, {"action": action}, name=action)
        for action in ("check", "preview", "draft", "save")
    ),
    path("rules/previews/<int:pk>/", views.preview, name="preview_result"),
    path("rules/drafts/<int:pk>/", views.drafting, name="draft_result"),
    path("rules/versions/", views.history, name="history"),
    path("rules/versions/<int:number>/", views.editor, name="version"),
    path("rules/versions/<int:number>/download/", views.download, name="download"),
]
