"""News of watched services, sent inside the transaction that records it. Payloads hold no contract text."""

from django.dispatch import Signal

# service, payload: a new version adds, drops or rewords a flagged clause.
findings_changed = Signal()
# service, payload: checks have begun to fail.
check_failed = Signal()
