"""The processes of a site: the web server, the Celery workers, and their supervisor."""
