import ntpath
import os

from pdbench.runtime.paths import relative_to


def test_a_path_is_relative_with_slashes(tmp_path):
    assert relative_to(tmp_path / "data" / "a.csv", tmp_path / "results") == "../data/a.csv"


def test_a_path_on_another_drive_is_absolute(tmp_path, monkeypatch):
    across_drives = ntpath.relpath
    monkeypatch.setattr(os.path, "relpath", lambda *_: across_drives("D:/a.csv", "C:/results"))
    assert relative_to(tmp_path / "a.csv", tmp_path) == (tmp_path / "a.csv").resolve().as_posix()
