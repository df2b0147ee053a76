from django.urls import path

from claudette.rule_editor import views

app_name = "rule_editor"
urlpatterns = [
    path("rules/", views.editor, name="editor"),
    *(
        path(f"rules/{action}/", views.edit, {"action": action}, name=action)
        for action in ("check", "preview", "draft", "save")
    ),
    path("rules/drafts/<int:pk>/", views.drafting, name="draft_result"),
    path("rules/versions/", views.history, name="history"),
    path("rules/versions/<int:number>/", views.editor, name="version"),
    path("rules/versions/<int:number>/download/", views.download, name="download"),
]
