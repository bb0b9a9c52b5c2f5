import pytest

from pdbench.errors import InputError
from pdbench.output import writing
from pdbench.output.writing import MANIFEST, write_file, write_folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_new_export_replaces_the_old_and_leaves_the_users_files(tmp_path):
    write_folder(tmp_path, {"a/kept.csv": b"1", "a/stale.csv": b"1", "edited.tex": b"1"})
    (tmp_path / "edited.tex").write_bytes(b"mine")
    (tmp_path / "paper.tex").write_bytes(b"mine")
    write_folder(tmp_path, {"a/kept.csv": b"2"})
    assert contents(tmp_path) == {"a/kept.csv": b"2", "edited.tex": b"mine", "paper.tex": b"mine"}


@pytest.mark.parametrize("exported_before", [False, True])
def test_a_file_that_the_user_wrote_or_edited_stops_the_export(tmp_path, exported_before):
    if exported_before:
        write_folder(tmp_path, {"references.bib": b"1"})
    (tmp_path / "references.bib").write_bytes(b"mine")
    with pytest.raises(InputError, match=r"would overwrite references\.bib"):
        write_folder(tmp_path, {"new.csv": b"2", "references.bib": b"2"})
    assert contents(tmp_path) == {"references.bib": b"mine"}


def test_an_interrupted_export_can_be_run_again(tmp_path, monkeypatch):
    def interrupted(path, content):
        if path.name == "b":
            raise KeyboardInterrupt
        write_file(path, content)

    write_folder(tmp_path, {"a": b"1", "b": b"1"})
    with monkeypatch.context() as patch:
        patch.setattr(writing, "write_file", interrupted)
        with pytest.raises(KeyboardInterrupt):
            write_folder(tmp_path, {"a": b"2", "b": b"2"})
    write_folder(tmp_path, {"a": b"3", "b": b"3"})
    assert contents(tmp_path) == {"a": b"3", "b": b"3"}


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path):
    write_folder(tmp_path / "export", {"a": b"1"})
    manifest = tmp_path / "export" / MANIFEST
    manifest.write_text(manifest.read_text().replace('"a"', '"../a"'))
    (tmp_path / "a").write_bytes(b"1")
    write_folder(tmp_path / "export", {})
    assert (tmp_path / "a").exists()


def test_a_path_that_cannot_be_written_is_bad_input(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path, tmp_path / "file" / "report.html"):
        with pytest.raises(InputError, match="cannot write there"):
            write_file(path, b"")
    with pytest.raises(InputError, match="cannot write there"):
        write_folder(tmp_path / "file", {"a": b""})
