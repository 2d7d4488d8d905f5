from django.db import models


class StoredDataset(models.Model):
    """A public data set that was fetched, and that any machine can now copy from storage."""

    name = models.CharField(max_length=100, unique=True)
    storage_folder = models.CharField(max_length=200)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
