from claudette.review.feedback import give_feedback  # noqa: F401
