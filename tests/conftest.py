"""Gives the whole run a data folder of its own, before Django reads its settings."""

import atexit
import os
import shutil
import tempfile
import threading

import django

_home = tempfile.mkdtemp(prefix="claudette-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ["CLAUDETTE_HOME"] = _home
os.environ["DJANGO_SETTINGS_MODULE"] = "claudette.settings"
# Playwright leaves an event loop running in the main thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
django.setup()

from django.conf import settings  # noqa: E402
from django.db import connections  # noqa: E402

connections._connections = threading.local()
settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *settings.PASSWORD_HASHERS]
_database = connections["default"].settings_dict
if connections["default"].vendor == "sqlite":
    _database["TEST"]["NAME"] = f"{_home}/test.sqlite3"  # a file, so that threads lock as they do in use
    _database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    _database["TEST"]["NAME"] = f"test_claudette_{os.getpid()}"

pytest_plugins = ["tests.support.fixtures", "tests.support.live", "tests.support.mail"]
