from claudette.workflows.analysing import finish as store_report  # noqa: F401
