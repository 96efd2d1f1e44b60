import json

import pytest

from grandfront.engine.snapshot import fingerprint
from protocol_client import Client


@pytest.fixture
def call():
    return Client()


@pytest.fixture
def resealed():
    """The text of an edited save, with a checksum to match."""

    def resealed(save):
        content = {key: value for key, value in save.items() if key != "checksum"}
        return json.dumps(content | {"checksum": fingerprint(content)})

    return resealed
