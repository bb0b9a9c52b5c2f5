"""The service, over real connections to its own process."""

import io
import json
import socket
import subprocess
import zipfile
from contextlib import ExitStack, suppress

import numpy as np
import pandas as pd
import psutil
import pytest

import pdbench
from pdbench import InputError
from pdbench.deploy.service import limits, server
from tests.deploy.services import TOKEN, serving
from tests.deploy.voices import vowel, wav

pytest.importorskip("fastapi", reason="the serve extra is not installed")

ROW = {f"f{number}": 0.5 for number in range(6)}
HEADER = ",".join(ROW) + "\n"


@pytest.fixture(scope="module")
def service(forest):
    with serving(forest, "--jobs", "1", PDBENCH_TOKEN=TOKEN) as running:
        running.client.headers["Authorization"] = f"Bearer {TOKEN}"
        yield running


def probabilities(response):
    assert response.status_code == 200, response.text
    assert "not a diagnosis" in response.json()["notice"]
    return [row["probability"] for row in response.json()["rows"]]


def opened(service, path, length):
    """A connection that has sent a request's headers, and none of its body."""
    connection = socket.create_connection(("127.0.0.1", int(service.url.rpartition(":")[2])), timeout=60)
    lines = [
        f"POST {path} HTTP/1.1",
        "Host: localhost",
        f"Authorization: Bearer {TOKEN}",
        f"Content-Length: {length}",
    ]
    connection.sendall("\r\n".join([*lines, "", ""]).encode())
    return connection


def test_json_and_tables_agree_with_python(service, forest, newcomers):
    expected, post = pdbench.load_model(forest).predict(newcomers), service.client.post
    rows = newcomers.to_dict("records")
    assert probabilities(post("/predict", json={"features": rows})) == list(expected.probability)
    assert probabilities(post("/predict", json={"features": rows[3]})) == [expected.probability[3]]
    single_subject = post("/predict", json={"features": rows[:2], "subject": "s000"}).json()
    assert single_subject["subjects"] == expected.subject_records[:1]
    for write in (newcomers.to_csv, newcomers.to_excel, newcomers.to_parquet):
        write(file := io.BytesIO())
        response = post("/predict/table", content=file.getvalue())
        assert probabilities(response) == list(expected.probability)
        assert response.json()["subjects"] == expected.subject_records


def test_audio_agrees_with_python_and_nothing_is_kept_or_logged(audio_service, listener):
    recording, log = wav(vowel(seed=99)), audio_service.log
    response = audio_service.client.post("/predict/audio", content=recording)
    assert probabilities(response) == pytest.approx(
        pdbench.load_model(listener).predict(recording).probability
    )
    audio_service.client.post("/predict/audio", content=recording[:999])
    audio_service.client.post("/predict/table", content=b"a,b\n1,2\n")
    assert [path.name for path in audio_service.folder.rglob("*") if path.is_file()] == ["log"]
    assert audio_service.log == log


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/predict", b"{", 422, "Invalid JSON"),
        ("/predict", b"[" * 100_000, 422, "recursion limit"),
        ("/predict", ROW, 422, 'Send {"features"'),
        ("/predict", {"features": {"f0": 1, "f1": 1}}, 422, "lacks 'f2', 'f3', 'f4', 'f5'"),
        (
            "/predict",
            {"features": [ROW, ROW | {"f3": "1"}]},
            422,
            "row 1, f3: Input should be a valid number",
        ),
        ("/predict", {"features": ROW | {"f3": True}}, 422, "f3"),
        ("/predict", {"features": ROW | {"f3": float("nan")}}, 422, "f3"),
        ("/predict", {"features": ROW | {"f3": -999}}, 422, "'f3': the value is missing"),
        ("/predict", {"features": []}, 422, "at least 1"),
        ("/predict", {"features": [ROW] * (limits.JSON_ROWS + 1)}, 422, "at most 1000"),
        ("/predict/table", b"", 422, "no table"),
        ("/predict/table", b"f0,f11,2", 422, "--data-binary"),
        ("/predict/table", b"f0,f1\n1,2\n", 422, "'f2', 'f3'"),
        ("/predict/table", b"PK\x03\x04", 422, "xlsx"),
        ("/predict/table", wav(vowel()), 422, "a recording, not a table"),
        ("/predict/table?thousand=.", (HEADER + "1.234,1,1,1,1,1").encode(), 422, "mean 'thousands'"),
        ("/predict/table?decimal=x", b"", 422, "`decimal`"),
        ("/predict/table", (HEADER + "1,1,1,1,1,1\n" * (limits.TABLE_ROWS + 1)).encode(), 413, "10,001 rows"),
        ("/predict/table", f"subject,{HEADER}{'s' * 201},1,1,1,1,1,1".encode(), 413, "characters in a name"),
        ("/predict/audio", wav(vowel()), 422, "takes a table, not audio"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(service, path, body, status, cause):
    response = service.client.post(path, content=body if isinstance(body, bytes) else json.dumps(body))
    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert str(service.folder) not in response.text


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [(wav(np.zeros(16_000)), 422, "silent"), (b"junk", 422, "broken"), (wav(vowel(31)), 413, "too long")],
    ids=["silent", "broken", "long"],
)
def test_bad_audio_names_its_cause(audio_service, body, status, cause):
    response = audio_service.client.post("/predict/audio", content=body)
    assert (response.status_code, response.json()["detail"].partition(":")[0]) == (status, cause)


@pytest.mark.parametrize(
    ("detail", "plain"),
    [
        ("it is bad. Correct it, or set `decimal` or `thousands`.", "it is bad. Correct it."),
        ("9 rows is over 8. Send less, or use pdbench predict.", "9 rows is over 8. Send less."),
        ("it is audio. Send it to /predict/audio.", "it is audio."),
        ("row 2, column 'a`b': it is missing. Fill it in.",) * 2,
    ],
)
def test_a_plain_message_keeps_the_cause_and_drops_advice_for_programmers(detail, plain):
    from pdbench.deploy.service.messages import Problem

    assert Problem.of(detail).plain == plain


def test_large_bodies_are_refused_before_they_are_read(service):
    with opened(service, "/predict/table", 10**12) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    assert service.client.post("/predict", content=iter([b" " * 2**19] * 3)).status_code == 413
    with zipfile.ZipFile(workbook := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("xl/sheet.xml", bytes(limits.UNPACKED_BYTES + 1))
    pd.DataFrame(np.zeros((limits.TABLE_CELLS + 1, 1), bool)).to_parquet(parquet := io.BytesIO())
    for packed in (workbook, parquet):
        assert service.client.post("/predict/table", content=packed.getvalue()).status_code == 413
    assert service.client.post("/predict/table", files={"file": b"a"}).status_code == 415


def test_too_many_uploads_get_429_and_leave_room_for_json(service):
    table = (HEADER + "1,1,1,1,1,1\n").encode()
    with ExitStack() as stack:
        for _ in range(limits.UPLOADS):
            stack.enter_context(opened(service, "/predict/table", 10))
        assert probabilities(service.client.post("/predict", json={"features": ROW}))
        response = service.client.post("/predict/table", content=table)
        assert (response.status_code, response.headers["Retry-After"]) == (429, "1")
    service.client.get("/health")
    assert probabilities(service.client.post("/predict/table", content=table))


def test_a_stuck_upload_blocks_nothing(service):
    table, children = (HEADER + "1,1,1,1,1,1\n").encode(), psutil.Process(service.process.pid).children()
    (reader,) = children
    with opened(service, "/predict/table", len(table)) as upload:
        reader.suspend()
        try:
            upload.sendall(table)
            assert probabilities(service.client.post("/predict", json={"features": ROW}))
        finally:
            reader.resume()
        assert upload.recv(100).startswith(b"HTTP/1.1 200")


def test_the_token(service):
    for wrong in ("", "Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Bearer é".encode()):
        headers = {"Authorization": wrong}
        assert service.client.post("/predict", json={"features": ROW}, headers=headers).status_code == 401
        for path, status in {"/model": 401, "/openapi.json": 401, "/health": 200, "/": 200}.items():
            assert service.client.get(path, headers=headers).status_code == status
    assert service.client.get("/model").json()["entry"].startswith("minmax+random_forest")


def test_without_a_token_other_sites_are_refused(audio_service):
    for headers in ({"Host": "rebound.example"}, {"Origin": "https://other.example"}, {"Origin": "null"}):
        assert audio_service.client.get("/model", headers=headers).status_code == 403
    assert audio_service.client.get("/model", headers={"Origin": audio_service.url}).status_code == 200


@pytest.mark.parametrize(
    ("host", "token", "cause"),
    [
        ("0.0.0.0", None, "needs a token"),
        ("", " ", "needs a token"),
        ("::", None, "needs a token"),
        ("::1", "short", "16"),
    ],
)
def test_it_does_not_start_unprotected(host, token, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        server.serve(tmp_path / "none", host, 0, token, None, 1)


def test_a_taken_port_and_a_missing_extra_are_named(forest, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="cannot listen"):
        server.serve(forest, "127.0.0.1", taken.getsockname()[1], None, None, 1)
    monkeypatch.setattr(server, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\[serve\]"):
        server.serve(forest, "127.0.0.1", 0, None, None, 1)


@pytest.mark.slow
def test_https_and_a_stop_that_leaves_nothing_behind(forest, tmp_path):
    pem = tmp_path / "localhost.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout - -out -"
    try:
        pem.write_bytes(subprocess.run(request.split(), capture_output=True, check=True).stdout)
    except FileNotFoundError:
        pytest.skip("there is no openssl on PATH")
    with serving(forest, "--certificate", pem) as running:
        assert running.url.startswith("https")
        children = psutil.Process(running.process.pid).children()
        running.process.terminate()
        running.process.wait(15)
        for _ in range(600):
            _, children = psutil.wait_procs(children, 0.1)
            with suppress(psutil.NoSuchProcess):
                if not (children := [child for child in children if child.status() != "zombie"]):
                    break
        assert not children
        assert [path.name for path in running.folder.iterdir()] == ["log"]
