import logging

from django.conf import settings
from django.core.mail import send_mail

logger = logging.getLogger(__name__)


def send_link(address: str, subject: str, words: str, link: str) -> bool:
    """False if there is no mail server, or it refused."""
    if not settings.SENDS_EMAIL:
        return False
    try:
        send_mail(" ".join(subject.split()), f"{words}\n\n{link}\n\nThe link works once.\n", None, [address])
    except OSError:
        logger.exception("e-mail not sent")
        return False
    return True
