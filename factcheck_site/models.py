from django.conf import settings
from django.db import models


class ApiToken(models.Model):
    """Lets a script act as its user. Only a digest of the secret is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="token_name_once")]

    def __str__(self) -> str:
        return self.name


class SigningKey(models.Model):
    """One row, by which web servers on several machines agree on Django's secret key."""

    made = models.CharField(
        max_length=200,
        blank=True,
        help_text="The key for machines with no FACTCHECK_SECRET_KEY, which is never stored.",
    )
    served_digest = models.CharField(
        max_length=64, blank=True, help_text="Of the key that a web server last started with."
    )

    class Meta:
        default_permissions = ()
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="signing_key_once")]

    def __str__(self) -> str:
        return "Signing key"


class Receipt(models.Model):
    """A request that was taken on lately, and its reply once there is one."""

    key = models.CharField(max_length=64, unique=True)
    browser = models.CharField(max_length=64, blank=True)
    reply = models.BinaryField(null=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key
