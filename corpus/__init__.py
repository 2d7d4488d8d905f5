import ml  # noqa: F401 - keeps the import paths of earlier releases working
