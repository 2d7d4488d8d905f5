"""Telling people of notices and of finished checks: on pages, by mail and by webhook."""
