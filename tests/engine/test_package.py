import contextlib
import hashlib
import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compiler.pipeline import Compiler
from engine.collision.world import CONVEX
from engine.errors import StudioError
from engine.navigation.graph import CELL, LINK
from engine.package.codec import FORMAT, decode_level, encode_level
from engine.package.container import MANIFEST, DamagedError, pack, unpack
from engine.package.level import VERTEX
from tests.yard import dojo

PACKAGE = encode_level(Compiler().level(dojo()))


def repacked(changes, version=FORMAT):
    """A package with right digests and wrong contents."""
    members = unpack(PACKAGE, FORMAT)
    facts = {key: value for key, value in json.loads(members.pop(MANIFEST)).items() if key not in ("format", "members")}
    return pack({name: data for name, data in (members | changes).items() if data is not None}, version, facts)


def test_any_zip_reader_can_check_the_manifest():
    with zipfile.ZipFile(io.BytesIO(PACKAGE)) as archive:
        manifest = json.loads(archive.read("manifest.json"))
        digests = {
            name: hashlib.sha256(archive.read(name)).hexdigest()
            for name in archive.namelist()
            if name != "manifest.json"
        }
    assert set(manifest) == {"format", "members", "geometry_hash", "gameplay_fingerprint"}
    assert manifest["members"] == digests


def test_decoding_loses_nothing():
    assert encode_level(decode_level(PACKAGE)) == PACKAGE


@given(st.integers(0, len(PACKAGE) - 1))
def test_a_cut_package_is_refused(length):
    with pytest.raises(DamagedError):
        decode_level(PACKAGE[:length])


def test_a_changed_byte_is_refused_unless_it_is_in_a_part_of_the_zip_that_means_nothing():
    places = [*range(0, 200, 3), *range(0, len(PACKAGE), 1999), *range(len(PACKAGE) - 500, len(PACKAGE), 3)]
    for place in places:
        with contextlib.suppress(DamagedError):
            assert (
                encode_level(decode_level(PACKAGE[:place] + bytes([PACKAGE[place] ^ 0x41]) + PACKAGE[place + 1 :]))
                == PACKAGE
            )


@pytest.mark.parametrize(
    ("name", "dtype", "field", "value"),
    [
        ("surfaces/triangles.bin", "<u4", None, 10**6),
        ("surfaces/meshes.bin", "<u4", None, 2**32 - 1),
        ("surfaces/vertices.bin", VERTEX, "role", 999),
        ("surfaces/vertices.bin", VERTEX, "position", np.nan),
        ("collision/convexes.bin", CONVEX, "end", 10**6),
        ("collision/convexes.bin", CONVEX, "first", -4),
        ("collision/convexes.bin", CONVEX, "effect", 99),
        ("collision/planes.bin", "<f8", None, np.inf),
        ("navigation/cells.bin", CELL, "end", 10**6),
        ("navigation/links.bin", LINK, "target", -1),
        ("navigation/links.bin", LINK, "source", 10**6),
        ("navigation/links.bin", LINK, "kind", 70),
    ],
)
def test_a_bad_index_or_number_never_reaches_a_kernel(name, dtype, field, value):
    table = np.frombuffer(unpack(PACKAGE, FORMAT)[name], dtype).copy()
    (table[field] if field else table)[0] = value
    with pytest.raises(DamagedError, match="not a valid package"):
        decode_level(repacked({name: table.tobytes()}))


@pytest.mark.parametrize(
    "changes",
    [{"../outside.bin": b""}, {"level.json": b"[]"}, {"atlas/0000.png": b"text"}, {"navigation/links.bin": None}],
)
def test_a_wrong_member_is_refused(changes):
    with pytest.raises(DamagedError):
        decode_level(repacked(changes))


def test_a_newer_format_is_refused_by_name_and_is_not_called_damaged():
    with pytest.raises(StudioError, match="format, 2, is newer") as refusal:
        decode_level(repacked({}, version=2))
    assert not isinstance(refusal.value, DamagedError)
