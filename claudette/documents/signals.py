"""How the apps above this one take part. They connect in their `receivers` module."""

from django.dispatch import Signal

# workspace, draft: change the `configuration.Draft` to change what the workspace's analyzer knows.
configuring = Signal()
# analysis, document, report: sent inside the transaction that stores a report, also a failed one.
# It is not sent for a submission that came with its failure.
document_finished = Signal()
# document, report: the report is about to be shown or exported, and may be given human verdicts.
report_loading = Signal()
# feedback: sent inside the transaction that stores it.
feedback_given = Signal()
# workspace, documents (a queryset): sent inside the deleting transaction, for what no cascade reaches.
documents_deleting = Signal()
