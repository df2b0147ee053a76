"""The Celery workers, and the commands that run and supervise a site."""
