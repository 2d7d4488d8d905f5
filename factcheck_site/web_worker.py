import os
import sys
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

FINISH_WITHIN_SECONDS = 3


class WebWorker(ThreadWorker):  # type: ignore[misc]
    """When told to stop, it lets requests finish for a moment, and then really does stop.

    Gunicorn's own waits for every thread, even one that a browser's idle connection holds. It is
    then killed, and the log blames a lack of memory.
    """

    def run(self) -> None:
        # This process's copy of the setting. The master's is longer.
        self.cfg.set("graceful_timeout", FINISH_WITHIN_SECONDS)
        super().run()
        sys.stderr.flush()
        os._exit(0)

    def handle_quit(self, *arguments: Any) -> None:
        self.handle_exit(*arguments)
