"""An S3 server on loopback, and the variables that keep boto3 from looking anywhere else."""

import logging
import os

import requests


class S3:
    BUCKET = "factcheck"

    def __enter__(self):
        # Imported here because it takes seconds, and few tests need it.
        from moto.server import ThreadedMotoServer

        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
        self._server.start()
        url = f"http://127.0.0.1:{self._server.get_host_and_port()[1]}"
        self.environment = {
            "AWS_ENDPOINT_URL": url,
            "AWS_ACCESS_KEY_ID": "made-up",
            "AWS_SECRET_ACCESS_KEY": "made-up",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        }
        requests.put(f"{url}/{self.BUCKET}", timeout=60).raise_for_status()
        return self

    def __exit__(self, *_):
        self._server.stop()
