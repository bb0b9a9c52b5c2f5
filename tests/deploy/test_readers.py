"""A reader process that dies or hangs takes only its own upload with it."""

import os
import threading
from contextlib import closing

import pytest

import pdbench
from pdbench import InputError
from pdbench.deploy.service import limits
from pdbench.deploy.service.readers import Readers


def own_folder(card, folder):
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
        first = readers.read(own_folder)
        with monkeypatch.context() as patch:
            patch.setattr(limits, "READING_SECONDS", seconds)
            with pytest.raises(error, match=cause):
                readers.read(function)
        assert not first.exists()
        assert readers.read(own_folder).is_dir()
