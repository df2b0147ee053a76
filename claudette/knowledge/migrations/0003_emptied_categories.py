from typing import Any

from django.db import migrations
from django.db.models import Max

from rationales import builtin_rationales

FIRST_RELEASE = {"A": 8, "CH": 7, "CR": 17, "LTD": 18, "TER": 28, "J": 2, "LAW": 2, "USE": 3, "PINC": 2}


def keep_emptied_categories_off(apps: Any, schema_editor: Any) -> None:
    """A workspace that retired all of a category's grounds does not want those that have been added."""
    revisions = apps.get_model("knowledge", "Revision").objects
    latest = revisions.values("workspace", "rationale_id").annotate(last=Max("pk")).values("last")
    retired = set(revisions.filter(pk__in=latest, retired=True).values_list("workspace", "rationale_id"))
    for workspace in {workspace for workspace, _ in retired}:
        for ground in builtin_rationales():
            code = ground.id.partition("-")[0]
            old = {(workspace, f"{code}-{number + 1}") for number in range(FIRST_RELEASE.get(code, 0))}
            if old and old <= retired:
                copied = {name: getattr(ground, name) for name in ("category", "level", "text", "author")}
                revisions.get_or_create(
                    workspace_id=workspace,
                    rationale_id=ground.id,
                    number=1,
                    defaults=copied | {"retired": True, "saved_by": "upgrade"},
                )


class Migration(migrations.Migration):
    dependencies = [("knowledge", "0002_counterexamples")]
    operations = [migrations.RunPython(keep_emptied_categories_off)]
