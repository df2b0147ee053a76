"""Settings come from the environment. With none set, the site is private and needs no server."""

import secrets
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.parse import urlsplit

import environ

import rationales
from claudette.home import home


def stored_secret(path: Path) -> str:
    """The secret in this file, which is made on first use and readable by its owner alone."""
    if not path.exists():
        with NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # Processes that start together race here; the first link wins, and is already complete.
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()


env = environ.Env()
PACKAGE = Path(__file__).parent

# Where people reach a team's site. Without it the site answers on loopback only.
PUBLIC_URL = env.str("CLAUDETTE_URL", "").rstrip("/")
ANONYMOUS_UPLOADS = env.bool("CLAUDETTE_ANONYMOUS_UPLOADS", False)
ANONYMOUS_UPLOADS_PER_HOUR = env.int("CLAUDETTE_ANONYMOUS_UPLOADS_PER_HOUR", 10)
ANONYMOUS_HOURS = env.int("CLAUDETTE_ANONYMOUS_HOURS", 24)
RETENTION_DAYS = env.int("CLAUDETTE_RETENTION_DAYS", 0)
RETENTION_INCLUDES_REVIEWED = env.bool("CLAUDETTE_RETENTION_INCLUDES_REVIEWED", False)
AUDIT_RETENTION_DAYS = env.int("CLAUDETTE_AUDIT_RETENTION_DAYS", 0)
LEASE_SECONDS = env.float("CLAUDETTE_LEASE_SECONDS", 15)
# How many reverse proxies stand in front. Only then are their X-Forwarded headers believed.
PROXIES = env.int("CLAUDETTE_PROXIES", 0)

DEBUG = False
SECRET_KEY = env.str("SECRET_KEY", "") or stored_secret(home() / "secret-key")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [urlsplit(PUBLIC_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "claudette.accounts.access.stale_form"
# Cookies ignore ports, so the usual names would clash with other sites on the same machine.
SESSION_COOKIE_NAME = "claudette_session"
CSRF_COOKIE_NAME = "claudette_csrf"
LANGUAGE_COOKIE_NAME = "claudette_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
if PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if PUBLIC_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^livez$", r"^metrics$"]  # probes reach the container directly
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# The order here is the order of the navigation and of every other template slot.
INSTALLED_APPS = [
    "claudette.accounts",
    "claudette.leases",
    "claudette.documents",
    "claudette.drafting",
    "claudette.portfolio",
    "claudette.review",
    "claudette.knowledge",
    "claudette.rule_editor",
    "claudette.learning",
    "claudette.processes",
    "claudette.api",
    "claudette.operations",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "claudette.middleware.log_request",
    "claudette.accounts.access.read_workspace",
    "claudette.middleware.protect_response",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "claudette.middleware.limit_upload",
    "claudette.accounts.once.store_once",
]
ROOT_URLCONF = "claudette.urls"
WSGI_APPLICATION = "claudette.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package; a checkout has them beside it.
        "DIRS": [PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                *(f"django.templatetags.{library}" for library in ("i18n", "l10n", "static")),
                "django.contrib.humanize.templatetags.humanize",
                "claudette.accounts.templatetags.layout",
                "claudette.leases.health",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"  # so that labels come from our templates
STATIC_URL = "/static/"
STATICFILES_DIRS = [
    PACKAGE / "static",
    *(("fonts", str(files(f"fontpkg_{font}") / "files")) for font in ("lato", "source_serif_4")),
]
WHITENOISE_USE_FINDERS = True  # so there is no collectstatic step
DATA_UPLOAD_MAX_MEMORY_SIZE = 30_000_000
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
if env.str("DATABASE_URL", ""):
    _database = env.db()
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(home() / "claudette.sqlite3")}
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # A writer waits its turn at BEGIN. Otherwise it fails when a read turns into a write.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
    }
else:
    _database["OPTIONS"] = {"connect_timeout": 5} | _database.get("OPTIONS", {})
DATABASES = {"default": _database | {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}}

BROKER_URL = env.str("CELERY_BROKER_URL", "")

# Paths and not names, which would gain the workspace of whoever was signed in before.
LOGIN_URL = "/sign-in/"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = LOGIN_URL
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
SENDS_EMAIL = bool(env.str("EMAIL_URL", ""))
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str(
    "CLAUDETTE_FROM_EMAIL", f"claudette@{ALLOWED_HOSTS[-1] if PUBLIC_URL else 'localhost'}"
)
if SENDS_EMAIL:
    globals().update(env.email())

LANGUAGE_CODE = "en"
LANGUAGES = list(rationales.LANGUAGES.items())
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = env.str("CLAUDETTE_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "claudette.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "claudette": {"level": env.str("CLAUDETTE_LOG_LEVEL", "INFO" if PUBLIC_URL else "WARNING").upper()},
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
    },
}
