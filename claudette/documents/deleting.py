from claudette.portfolio.deleting import delete_documents  # noqa: F401
