"""schemathesis, with all of its checks, against the service's own OpenAPI document."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.deploy.services import TOKEN, serving

pytestmark = pytest.mark.slow

# A schema cannot say which bytes are a recording or a table, so those routes rightly refuse "valid" bodies.
CONFIG = """
[[operations]]
include-path = ["/predict/table", "/predict/audio"]
checks.positive_data_acceptance.expected-statuses = ["200", "422"]
"""


def test_schemathesis_finds_nothing(asker, tmp_path):
    pytest.importorskip("schemathesis")
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    with serving(asker, "--jobs", "1", PDBENCH_TOKEN=TOKEN) as service:
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json"]
        command += [
            "--checks",
            "all",
            "--max-examples",
            "25",
            "--seed",
            "0",
            "-H",
            f"Authorization: Bearer {TOKEN}",
        ]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)
        assert done.returncode == 0, done.stdout[-6000:]
        assert "Traceback" not in service.log
