from verification.admin import runs, versions

__all__ = ["runs", "versions"]
