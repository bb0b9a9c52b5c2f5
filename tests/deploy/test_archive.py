"""A damaged or hostile bundle is a clear error."""

import io
import json
import pickle
import zipfile

import numpy as np
import pytest

from pdbench import InputError, load_model
from pdbench.deploy import archive
from pdbench.parts.network import Network
from tests.deploy.bundles import edited


def members(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def zipped(path, content, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as file:
        for name, member in content.items():
            file.writestr(name, member)
    return path


def test_a_bundle_opens_after_it_is_zipped_again_and_saves_to_the_same_bytes(forest, tmp_path):
    model = load_model(zipped(tmp_path / "again.zip", members(forest)))
    assert model.save(tmp_path / "deep" / "copy").read_bytes() == forest.read_bytes()


def test_a_newer_format(tmp_path):
    with pytest.raises(InputError, match="newer pdbench wrote it, in format 3"):
        load_model(zipped(tmp_path / "model", {"model.json": '{"format": 3, "x": {"$array": 3}}'}))


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", pickle.dumps({"a": 1})])
def test_other_files(content, tmp_path):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(InputError, match="damaged, or is no pdbench model"):
        load_model(tmp_path / "model")


def test_an_array_of_objects_is_never_unpickled(forest, tmp_path):
    class Marker:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    np.save(file := io.BytesIO(), np.array([Marker()]))
    with pytest.raises(InputError, match="other than rows of numbers"):
        load_model(zipped(tmp_path / "model", members(forest) | {"arrays/0.npy": file.getvalue()}))
    assert not (tmp_path / "ran").exists()


def test_bombs(forest, tmp_path):
    np.lib.format.write_array_header_1_0(
        huge := io.BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": (2**40,)}
    )
    twice = json.dumps({"format": 1, "x": [{"$array": "arrays/0.npy"}] * 2})
    for change, method, cause in [
        ({"arrays/0.npy": bytes(2**24)}, zipfile.ZIP_DEFLATED, "would unpack to"),
        ({}, zipfile.ZIP_BZIP2, "another method"),
        ({"arrays/0.npy": huge.getvalue()}, zipfile.ZIP_STORED, "cannot reshape"),
        ({"model.json": "[" * 100_000}, zipfile.ZIP_STORED, "nested more than 100 deep"),
        ({"model.json": r'["\\", "]\"]",' * 101}, zipfile.ZIP_STORED, "nested more than 100 deep"),
        ({"model.json": twice}, zipfile.ZIP_STORED, "lacks arrays/0.npy"),
    ]:
        with pytest.raises(InputError, match=cause):
            load_model(zipped(tmp_path / "model", members(forest) | change, method))


def test_brackets_in_text_are_no_nesting(forest, tmp_path):
    name = '\\"' + "[" * 200
    assert load_model(edited(forest, tmp_path / "model", ["card", "entry"], name)).card.entry == name


def test_a_network_cannot_declare_more_weights_than_it_holds():
    layers = [{"kind": "dense", "units": 10**9, "activation": "relu"}]
    with pytest.raises(ValueError, match="more weights than it holds"):
        Network(inputs=5, layout="vector", layers=layers, decoder=[], weights=[np.zeros(9)], graph=None)


@pytest.mark.parametrize(
    ("field", "change", "cause"),
    [
        ("left", np.zeros_like, "not below it"),
        ("right", lambda own: own + len(own), "not below it"),
        ("roots", lambda own: -own - 1, "not below it"),
        ("feature", lambda own: own + 6, "feature that is not there"),
        ("value", lambda own: own[1:], "differ in length"),
        ("value", lambda own: own / 2, "does not predict as it did"),
        ("kind", "os.system", "does not match any"),
    ],
)
def test_altered_trees(forest, tmp_path, field, change, cause):
    with pytest.raises(InputError, match=cause):
        load_model(edited(forest, tmp_path / "model", ["pipeline", "model", field], change))


def test_a_file_cannot_name_something_to_import(forest, tmp_path):
    plugin = {"kind": "plugin", "role": "model", "name": "subprocess:Popen", "attributes": {}}
    with pytest.raises(InputError, match="no installed package registers"):
        load_model(edited(forest, tmp_path / "model", ["pipeline", "model"], plugin))


def test_damage_is_refused_or_changes_nothing(forest, newcomers, tmp_path):
    whole, rng = forest.read_bytes(), np.random.default_rng(0)
    expected, refused = load_model(forest).predict(newcomers).probability, 0
    for turn in range(300):
        content = bytearray(whole[: rng.integers(len(whole))] if turn % 10 == 0 else whole)
        content[-rng.integers(1, min(len(content), 900 if turn % 2 else 10**9))] ^= rng.integers(1, 256)
        (tmp_path / "model").write_bytes(content)
        try:
            assert (load_model(tmp_path / "model").predict(newcomers).probability == expected).all()
        except InputError:
            refused += 1
    assert refused > 150


def test_any_value_in_any_place_loads_or_is_refused(forest, newcomers, tmp_path):
    def places(value, place=()):
        items = (
            value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        )
        return [own for key, item in items for own in [(*place, key), *places(item, (*place, key))]]

    everywhere, rng, refused = places(archive.unpack(forest)), np.random.default_rng(0), 0
    values = [
        None,
        -1,
        10**400,
        "",
        "(",
        [],
        {},
        [[]],
        np.zeros(0),
        np.zeros((2, 2), int),
        np.full(6, np.nan),
    ]
    for _ in range(400):
        place, value = everywhere[rng.integers(len(everywhere))], values[rng.integers(len(values))]
        try:
            assert "not diagnosis" in repr(
                load_model(edited(forest, tmp_path / "model", place, value)).predict(newcomers)
            )
        except InputError:
            refused += 1
    assert refused > 200
