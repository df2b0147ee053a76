from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = 1, _("viewer")
    ANNOTATOR = 2, _("annotator")
    EXPERT = 3, _("expert")
    OWNER = 4, _("owner")


class Dated(models.Model):
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class Workspace(Dated):
    name = models.CharField(max_length=100, unique=True)
    anonymous = models.BooleanField(default=False)  # has no members, and holds anonymous uploads

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.SmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "workspace"], name="one_role_each")]


class Link(models.Model):
    """A secret link that works once. Only its hash is kept."""

    class Purpose(models.TextChoices):
        SIGN_IN = "sign_in"
        RESET = "reset"
        INVITATION = "invitation"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=10, choices=Purpose)
    expires_at = models.DateTimeField()
    # Whose account the link opens; for an invitation, who invites.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    workspace = models.ForeignKey(Workspace, models.CASCADE, null=True, related_name="invitations")
    email = models.EmailField(blank=True)
    # The owner who made a reset link for somebody else, and so may have kept it.
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    role = models.SmallIntegerField(choices=Role, null=True)


class AuditEvent(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, null=True)
    actor = models.CharField(max_length=200)  # a name, so that it outlives the account or key
    action = models.CharField(max_length=60)
    target = models.CharField(max_length=200, blank=True)
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["workspace", "-id"])]


class SentForm(models.Model):
    """A form that is being stored, or has been."""

    digest = models.CharField(max_length=64, primary_key=True)
    led_to = models.TextField(blank=True)  # empty until it is stored
    created_at = models.DateTimeField(default=timezone.now, db_index=True)


class Allowance(models.Model):
    """How much of a rate limit is used."""

    key = models.CharField(max_length=64, primary_key=True)
    used = models.IntegerField(default=0)
    resets_at = models.DateTimeField(db_index=True)
