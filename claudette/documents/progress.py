from claudette.leases.health import worker_problem  # noqa: F401
