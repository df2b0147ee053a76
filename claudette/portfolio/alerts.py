from claudette.workflows.alerts import announce_failure  # noqa: F401
