import struct

import numpy as np

from pdbench.audio.decoding import decode
from tests.audio.voices import wav


def test_a_tag_that_is_not_utf_8_changes_nothing():
    plain = wav(0.5 * np.sin(np.arange(16000) / 10), 16000)
    info = b"INFOIART" + struct.pack("<I", 8) + "M\u00fcller".encode("cp1252") + b"\0\0"
    start = plain.index(b"data")
    body = plain[8:start] + b"LIST" + struct.pack("<I", len(info)) + info + plain[start:]
    tagged = b"RIFF" + struct.pack("<I", len(body)) + body
    np.testing.assert_array_equal(decode(tagged, 10).samples, decode(plain, 10).samples)
