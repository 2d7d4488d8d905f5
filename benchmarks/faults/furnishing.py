"""Gives an empty installation its people, projects and models, and prints each person's token.

It runs as a process of its own, with the installation's environment, before any fault.
"""

import json
import sys
import tempfile
from pathlib import Path

import django
from django.conf import settings

ADMIN = "chief"
ANNOTATORS = ("ada", "ben", "cleo")
# Checked articles and their annotators, large imports, and the answers that runs train on.
DESK, ARCHIVE, LESSONS = "desk", "archive", "lessons"


def furnish(encoder: Path) -> dict[str, str]:
    # Imported here because they need Django set up, and the clients need only the names above.
    from django.contrib.auth.models import User

    from benchmarks.faults.tiny_models import train_models, write_encoder
    from corpus.models import Role
    from corpus.projects import create_project
    from factcheck_site.tokens import issue_token
    from jobs.database import prepare_database
    from verification.models import ModelVersion
    from verification.registry.model_files import store_folder
    from verification.registry.versions import activate

    prepare_database()
    admin = User.objects.create_superuser(ADMIN)
    write_encoder(encoder)
    with tempfile.TemporaryDirectory() as work:
        for folder, card in train_models(encoder, Path(work), settings.INT8_DIR):
            version = ModelVersion.objects.create(
                task=card.task, storage_folder=store_folder(folder), stored_card=card.to_dict()
            )
            activate(version, None, admin)
    desk = create_project(DESK, admin, overlap=2)
    for name in ANNOTATORS:
        desk.memberships.create(user=User.objects.create_user(name), role=Role.ANNOTATOR)
    for name in (ARCHIVE, LESSONS):
        create_project(name, admin, overlap=1)
    return {user.username: issue_token(user, "Fault run") for user in User.objects.all()}


if __name__ == "__main__":
    import factcheck_site  # noqa: F401 - names Django's settings

    django.setup()
    json.dump(furnish(Path(sys.argv[1])), sys.stdout)
