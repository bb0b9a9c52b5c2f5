"""The real download code, against a server on this machine."""

import hashlib
import io
import struct
import sys
import threading
import zipfile
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pdbench.data import card, cards, limits, load
from pdbench.data.cards import Download
from pdbench.data.download import locate, locate_recordings
from pdbench.errors import InputError

TABLE = b"who,status,f0\nA,0,0.5\nB,1,0.7\n"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def rar(name, content):
    """A RAR 4 archive of one stored file."""

    def block(kind, flags, body):
        header = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    size = len(content)
    entry = struct.pack("<IIBIIBBHI", size, size, 3, zlib.crc32(content), 0, 20, 0x30, len(name), 0o100644)
    blocks = block(0x73, 0, bytes(6)) + block(0x74, 0x8000, entry + name.encode())
    return b"Rar!\x1a\x07\x00" + blocks + content + block(0x7B, 0, b"")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.withheld = 0, 200, 0
        server.body = zipped({"inner.rar": rar("table.csv", TABLE)})
        server.download = Download(
            url=f"http://127.0.0.1:{server.server_port}/a+b.zip", sha256=hashlib.sha256(TABLE).hexdigest()
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_new_dataset_is_one_card_and_is_fetched_once(server, tmp_path, cache, monkeypatch, capsys):
    credit = "".join(
        f"{key}: x\n" for key in ("title", "description", "source", "licence", "citation", "bibtex")
    )
    (tmp_path / "new.yaml").write_text(
        f"{credit}file: new/table.csv\ndownload: {server.download.model_dump_json()}\n"
        "read: {label: status, subject: who}"
    )
    monkeypatch.setattr(cards, "DATASETS", tmp_path)
    assert load("new").X.tolist() == [[0.5], [0.7]]
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "100%" in printed.err
    load("new")
    assert server.requests == 1
    assert [path.name for path in cache.rglob("*")] == ["new", "table.csv"]


def test_the_publishers_rar_unpacks(server, published, monkeypatch):
    server.body = zipped(
        {"pd_speech_features.rar": published("sakar2018/pd_speech_features.rar").read_bytes()}
    )
    expected = published("sakar2018/pd_speech_features.csv").read_bytes()
    monkeypatch.delenv("PDBENCH_DATA")
    public = card("sakar2018")
    download = Download(url=server.download.url, sha256=public.download.sha256)
    assert locate(public.file, download).read_bytes() == expected


def test_without_archi_a_zip_unpacks_and_a_rar_says_what_to_do(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "archi", None)
    with pytest.raises(InputError, match=r"needs the package archi.*unpack table\.csv"):
        locate("new/table.csv", server.download)
    server.body = zipped({"inner.zip": zipped({"table.csv": TABLE})})
    assert locate("new/table.csv", server.download).read_bytes() == TABLE


def test_only_the_wanted_member_is_written(server, tmp_path):
    server.body = zipped({"../../stray.txt": b"x", "../../table.csv": TABLE})
    assert locate("new/table.csv", server.download).read_bytes() == TABLE
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [tmp_path / "cache/new/table.csv"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"withheld": 100}, "cut short"),
        ({"body": zipped({"table.csv": TABLE})[:45]}, "not a whole archive"),
        ({"status": 503}, "503"),
        ({"body": b"<html>Please sign in</html>"}, "error page"),
        ({"body": zipped({"other.csv": TABLE})}, "holds no table.csv"),
        ({"body": zipped({"table.csv": TABLE + b"C,1,0.9\n"})}, "not the published file"),
        ({"body": zipped({"a.zip": zipped({"zeros": bytes(2**21)})})}, "unpacks to over the limit"),
        ({"body": bytes(2**21)}, "over the limit"),
    ],
)
def test_a_bad_reply_says_what_to_get_and_leaves_nothing(reply, cause, server, cache, monkeypatch):
    monkeypatch.delenv("PDBENCH_DATA", raising=False)
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 2**20)
    vars(server).update(reply)
    with pytest.raises(InputError, match=cause) as error:
        locate("new/table.csv", server.download)
    assert server.download.url in str(error.value)
    assert str(cache / "new" / "table.csv") in str(error.value)
    assert not cache.exists()


def test_offline_says_what_to_get(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match=r"could not be reached\. Get http.*unpack table\.csv"):
        locate("new/table.csv", server.download)


def test_the_data_folder_comes_first_and_is_checked_but_never_changed(server, tmp_path, monkeypatch):
    monkeypatch.setenv("PDBENCH_DATA", str(tmp_path))
    own = tmp_path / "new" / "table.csv"
    own.parent.mkdir()
    own.write_bytes(TABLE)
    assert locate("new/table.csv", server.download) == own
    own.write_bytes(b"edited")
    with pytest.raises(InputError, match=r"not the published file.*Get http"):
        locate("new/table.csv", server.download)
    assert (own.read_bytes(), server.requests) == (b"edited", 0)


def test_an_archive_of_recordings_is_checked_by_its_members_and_fetched_once(server, cache):
    listing = f"{hashlib.sha256(b'sound').hexdigest()}  PD/a.wav\n"
    url = server.download.url.removesuffix(".zip")
    download = Download(url=url, sha256=hashlib.sha256(listing.encode()).hexdigest())
    server.body = zipped({"PD/a.wav": b"other"})
    with pytest.raises(InputError, match="not the published file"):
        locate_recordings("new/PD.zip", download)
    assert not cache.exists()
    server.body = zipped({"PD/a.wav": b"sound", "readme.txt": b""})
    for _ in range(2):
        assert locate_recordings("new/PD.zip", download) == {"PD/a.wav": b"sound"}
    assert server.requests == 2
