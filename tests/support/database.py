"""Emptying a database between tests, and telling what its tables are like."""

from django.apps import apps
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from django.db.models.signals import post_migrate

KEPT = {Permission._meta.db_table, ContentType._meta.db_table}


def empty_tables():
    """Django's `flush` truncates every table and makes each permission again, which is slow."""
    with transaction.atomic(), connection.cursor() as cursor:
        for table in set(connection.introspection.django_table_names(only_existing=True)) - KEPT:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
        ContentType.objects.clear_cache()  # A restore may have given them other ids.
    # These add the default lists, the search indexes and the starters.
    for app in map(apps.get_app_config, ["corpus", "verification"]):
        post_migrate.send(app, app_config=app, verbosity=0, interactive=False, using="default")


def description():
    """By table: its columns, constraints and indexes, and its number of rows. Order is ignored."""
    inspect, found = connection.introspection, {}
    with connection.cursor() as cursor:
        for table in inspect.table_names(cursor):
            columns = sorted(map(repr, inspect.get_table_description(cursor, table)))
            # Django finds those that it named by their columns, and not by their names.
            rules = sorted(map(repr, inspect.get_constraints(cursor, table).values()))
            cursor.execute(f"SELECT count(*) FROM {connection.ops.quote_name(table)}")
            found[table] = [columns, rules, cursor.fetchone()[0]]
    return found
