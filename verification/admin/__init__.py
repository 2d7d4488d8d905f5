from verification.admin import runs, unlabelled, versions

__all__ = ["runs", "unlabelled", "versions"]
