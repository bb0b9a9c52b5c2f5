"""The processes that read uploads: crashes, time limits and privacy."""

import os
import threading
import time
from contextlib import closing

import psutil
import pytest

import pdbench
from pdbench import InputError
from pdbench.deploy.service import limits
from pdbench.deploy.service.readers import Readers


def private_folder(card, folder):
    return folder


def crash(card, folder):
    os._exit(1)


def hang(card, folder):
    threading.Event().wait()


@pytest.mark.parametrize(
    ("function", "seconds", "error", "cause"),
    [(crash, 60, InputError, "could not be read"), (hang, 0, limits.TooLargeError, "took over")],
)
def test_a_lost_reader_is_replaced_and_leaves_no_folder(forest, monkeypatch, function, seconds, error, cause):
    with closing(Readers(pdbench.load_model(forest).card, 1)) as readers:
        first = readers.read(private_folder)
        with monkeypatch.context() as patch:
            patch.setattr(limits, "READING_SECONDS", seconds)
            with pytest.raises(error, match=cause):
                readers.read(function)
        assert not first.exists()
        last = readers.read(private_folder)
        assert last.is_dir()
    assert not last.exists()


def test_a_reader_that_died_while_idle_fails_no_upload(forest):
    with closing(Readers(pdbench.load_model(forest).card, 1)) as readers:
        process = psutil.Process(readers.read(lambda card, folder: os.getpid()))
        process.kill()
        while process.is_running():
            time.sleep(0.01)
        assert readers.read(private_folder).is_dir()


def test_imports_do_not_count_against_the_time_limit(forest, monkeypatch):
    def slow_import():
        time.sleep(3)

    class Argument:
        def __reduce__(self):
            return slow_import, ()

    monkeypatch.setattr(limits, "READING_SECONDS", 2)
    with closing(Readers(pdbench.load_model(forest).card, 1)) as readers:
        assert readers.read(lambda card, folder, argument: "read", Argument()) == "read"


def test_nothing_about_an_upload_is_printed_or_put_in_an_unexpected_error(forest, capfd, monkeypatch):
    def careless(card, folder, content):
        for stream in (1, 2):
            os.write(stream, content)
        raise KeyError(content)

    monkeypatch.delenv("PDBENCH_DEBUG", raising=False)
    with (
        closing(Readers(pdbench.load_model(forest).card, 1)) as readers,
        pytest.raises(InputError, match="KeyError") as raised,
    ):
        readers.read(careless, b"Jane Doe")
    assert "Jane" not in str([raised.value, *capfd.readouterr()])
