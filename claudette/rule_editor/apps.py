from django.apps import AppConfig


class RuleEditorConfig(AppConfig):
    name = "claudette.rule_editor"
    label = "policy"  # as released databases and backups name its tables and migrations
