import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ["DJANGO_SETTINGS_MODULE"] = "claudette.settings"
application = get_wsgi_application()
reverse("documents:home")  # imports every view now, and not during somebody's first request
