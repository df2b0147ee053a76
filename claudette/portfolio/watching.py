from claudette.portfolio.versions import queue_check  # noqa: F401
