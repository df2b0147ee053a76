"""Status, metrics and backups for operators."""
