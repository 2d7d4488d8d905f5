"""The `factcheck` command: `manage.py`, plus plain messages for a faulty set-up."""

import atexit
import gc
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError


def main() -> None:
    # Spinning threads make torch many times slower whenever another process wants a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # At the usual 700, an import or export spends much of its time looking for cycles.
    gc.set_threshold(10_000)
    # Else the exit spends a second looking for cycles in torch and transformers.
    atexit.register(gc.freeze)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        execute_from_command_line(["factcheck", *sys.argv[1:]])
        sys.stdout.flush()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(
            f"The database cannot be used: {str(error).strip()}\n"
            "Check that its server is running and that DATABASE_URL is right."
        )
    except BrokenPipeError:
        # The reader (`head`, say) has left. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
