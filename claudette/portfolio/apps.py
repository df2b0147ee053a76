from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_migrate


class PortfolioConfig(AppConfig):
    name = "claudette.portfolio"

    def ready(self) -> None:
        post_migrate.connect(_finish_upgrade, sender=self)


def _finish_upgrade(plan: object = None, **_: Any) -> None:
    """No migration can do this: it takes today's code, and so today's tables in every app."""
    from claudette.documents.reports import index_earlier_releases
    from claudette.review.judging import uphold_rulings
    from claudette.review.verdicts import add_verdicts

    if plan is None:  # the tables were only emptied
        return
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        index_earlier_releases(add_verdicts)
        uphold_rulings()
