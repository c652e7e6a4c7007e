"""Baked light, on scenes whose answers are known."""

import io
import zipfile
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pytest import approx

from compiler.cache import StageCache
from compiler.light.baking import DRAFT, FINAL, REFLECTANCE
from compiler.light.live import LiveLight
from compiler.light.rays import Occluders
from compiler.light.scene import STRENGTH_PER_INTENSITY
from compiler.pipeline import Compiler
from engine.client.view import tinted
from engine.package.codec import decode_level, encode_level
from engine.package.container import DamagedError
from engine.package.light import decoded
from engine.package.light_codec import decode_light, encode_light
from engine.package.sky import Sky, Sun, palette_of, sun_at
from engine.render.figures import figures
from library.documents.materials import Material, Role
from library.documents.objects import Light, Spawn
from map_studio import edits
from map_studio.edits import box
from tests.support import as_triangles, document_of, rotation, turned
from tests.yard import dojo

NIGHT = Sky(sun_strength=0.0, sky_strength=0.0, ambient=0.0)
GROUND = box((-12, -1, -12), (12, 0, 12))
SMALL = FINAL._replace(texels=60_000)


def shown(document, bake, points, toward=(0, -1, 0)):
    """The light and the share of the sun on what lies `toward` of each point, blended as it is when drawn."""
    surfaces, points = Compiler().light_scene(document).surfaces, np.reshape(points, (-1, 3)).astype(float)
    ways = np.broadcast_to(toward, points.shape)
    starts = points - ways * 0.05
    triangles, distances, _, _ = Occluders(surfaces.corners, np.arange(len(surfaces.keys))).meet(starts, ways)
    places = bake.find(surfaces.keys[triangles])
    assert triangles.min() >= 0 and places.min() >= 0
    pixels = bake.pixels_of(places, starts + ways * distances[:, None])
    (x, y), parts = np.floor(pixels).astype(int).T, pixels % 1
    corners = [(right, down) for right in (0, 1) for down in (0, 1)]
    return decoded(
        sum(
            bake.light.texels[y + down, x + right] * np.abs((1 - right, 1 - down) - parts).prod(axis=1)[:, None]
            for right, down in corners
        )
    )


def light_at(document, points, toward=(0, -1, 0), quality=SMALL):
    compiler = Compiler()
    return shown(document, compiler.baked(compiler.light_scene(document), quality), points, toward)


def rooms(wall):
    """Two, either side of a wall at X = 0, on one floor and under one ceiling."""
    slabs = [box((-7, low, -4), (7, low + 0.5, 4)) for low in (-0.5, 3)]
    ends = [box((x, 0, -4), (x + 0.5, 3, 4)) for x in (-7, 6.5)]
    return [*slabs, *ends, *(box((-7, 0, z), (7, 3, z + 0.5)) for z in (-4, 3.5)), box((0, 0, -3.5), (wall, 3, 3.5))]


@pytest.mark.parametrize("quality", [DRAFT, SMALL], ids=["draft", "final"])
@pytest.mark.parametrize("hour", [12.0, 17.0, 0.0])
def test_an_open_floor_gets_the_whole_sky_and_the_whole_sun_right_to_its_edges(quality, hour):
    sky = Sky(hour=hour, ambient=0.0)
    light, sun = light_at(
        document_of(GROUND, sky=sky), [(0, 0, 0), (11.99, 0, 3), (-11.99, 0, -11.99)], quality=quality
    )
    assert light == approx(np.tile(palette_of(sky).skylight, (3, 1)), rel=0.035) and sun == approx(1)


@pytest.mark.parametrize("floor", [GROUND, as_triangles(GROUND)], ids=["brush", "mesh"])
def test_a_lamp_over_a_plane_falls_off_with_the_cube_of_the_cosine(floor):
    lamp, away = Light((0, 2, 0), colour=(1, 0.5, 0.25), strength=200.0, reach=500.0), np.arange(6.0)
    light = light_at(document_of(floor, lamp, sky=NIGHT), np.outer(away, (0.8, 0, 0.6)))[0]
    assert light == approx(np.outer(200 / STRENGTH_PER_INTENSITY * 2 / np.hypot(away, 2) ** 3, lamp.colour), rel=0.07)


def test_a_spot_lights_only_its_cone():
    spot = Light((0, 4, 0), strength=400.0, cone=60.0)
    light = light_at(document_of(GROUND, spot, sky=NIGHT), [(0, 0, 0), (1.4, 0, 0), (2.8, 0, 0)])[0][:, 0]
    assert light[0] == approx(1, rel=0.05) and light[1] > 0.7 and light[2] == 0


@settings(max_examples=4)
@given(yaw=st.floats(0, 360), wall=st.sampled_from([0.02, 0.1, 0.5]), shift=st.floats(0, 1))
def test_a_sealed_room_beside_a_lit_one_is_black_however_thin_the_wall(yaw, wall, shift):
    spin, offset = rotation(yaw), np.array([shift, 0, 0])
    lamp = Light(tuple(spin @ (-1, 1.5, 0) + offset), strength=100.0)
    document = document_of(*(turned(brush, yaw, offset) for brush in rooms(wall)), lamp, sky=Sky(ambient=0.0))
    inside = np.array([(x, 0, z) for x in (wall + 0.005, wall + 0.1, 3, 6.49) for z in np.linspace(-3.49, 3.49, 30)])
    light, sun = light_at(document, np.vstack([(-1, 0, 0), inside]) @ spin.T + offset)
    assert light[0].min() > 1 and light[1:].max() < 0.01 and np.percentile(light[1:], 97) == 0 and sun.max() < 0.01


def test_two_bounces_add_what_a_grey_room_should():
    """In a closed room each bounce gives back REFLECTANCE of all the light that arrived."""
    document = document_of(*rooms(0.5), Light((-3.25, 1.5, 0), strength=50.0, reach=500.0), sky=NIGHT)
    random, size, means = np.random.default_rng(0), np.array([6.5, 3, 7]), []
    compiler = Compiler()
    bake = compiler.baked(compiler.light_scene(document), SMALL._replace(occlusion=0.0))
    for axis, side in np.ndindex(3, 2):
        points = np.where(np.arange(3) == axis, side, random.uniform(0, 1, (1500, 3))) * size + (-6.5, 0, -3.5)
        means.append(
            shown(document, bake, points, np.eye(3)[axis] * (2 * side - 1))[0].mean() * size.prod() / size[axis]
        )
    given_off = 4 * np.pi * 50 / STRENGTH_PER_INTENSITY
    assert sum(means) == approx(given_off * (1 + REFLECTANCE + REFLECTANCE**2), rel=0.04)


def test_a_shadow_is_softer_the_further_it_falls():
    def blur(height):
        document = document_of(GROUND, box((-20, height, -20), (0, height + 0.2, 20)), sun=Sun(0.0, 90.0))
        sun = light_at(document, np.outer(np.linspace(-2, 2, 201), (1, 0, 0)), quality=FINAL._replace(texels=300_000))[
            1
        ]
        assert (sun[0], sun[-1]) == approx((0, 1), abs=0.01) and sun[100] == approx(0.5, abs=0.25)
        return ((sun > 0.05) & (sun < 0.95)).sum() * 0.02

    assert blur(0.5) < 0.35 and blur(30) == approx(0.95, abs=0.3)


def test_faces_in_one_plane_have_no_seam():
    halves = box((-12, -1, -12), (0.3, 0, 12)), box((0.3, -2, -12), (12, 0, 12), "other")
    document = document_of(*halves, Light((-1, 1, 0), strength=30.0), box((-3, 0, 2), (3, 2, 3)))
    light = light_at(document, [(0.3 + side, 0, z) for z in np.linspace(-4, 1.9, 30) for side in (-1e-3, 1e-3)])[0]
    assert light[::2] == approx(light[1::2], rel=0.01)


def test_a_strip_between_two_trims_is_not_black():
    trims = [box((-3, low, 1), (3, high, 1.04)) for low, high in ((0, 1.43), (1.51, 3))]
    document = document_of(
        GROUND, box((-3, 0, 0), (3, 3, 1)), box((-3.5, 0, -0.1), (-3, 3, 0)), box((3, 0, 0), (4, 3, 1)), *trims
    )
    assert light_at(document, [(2.6, 1.47, 1)], (0, 0, -1), DRAFT._replace(finest=0.5))[0].min() > 0.05


def test_a_final_bake_is_the_same_on_any_threads_and_survives_its_package(tmp_path):
    def package(compiler):
        return encode_level(compiler.level(dojo(), compiler.baked(compiler.light_scene(dojo()), SMALL)))

    first = package(Compiler(StageCache(tmp_path), threads=1))
    assert (
        first
        == package(Compiler(threads=3))
        == package(Compiler(StageCache(tmp_path)))
        == encode_level(decode_level(first))
    )
    minimap = Image.open(io.BytesIO(zipfile.ZipFile(io.BytesIO(first)).read("minimap.png")))
    assert minimap.width / minimap.height == approx(50 / 38, rel=0.05)
    described, members = encode_light(decode_level(first).scenery.light)
    for name, data in members.items():
        with pytest.raises(DamagedError, match="light"):
            decode_light(described, members | {name: data[: len(data) // 2 | 1]})


def test_at_least_as_many_texels_as_are_asked_for():
    assert 70_000 <= Compiler().bake(document_of(*rooms(0.5)), "draft", 70_000).texels < 100_000


def test_a_number_of_texels_that_is_too_small_still_gives_a_bake():
    assert Compiler().bake(document_of(*rooms(0.5)), "draft", 1).texels > 1


def test_a_closed_room_in_a_map_with_no_lamps_can_still_be_seen():
    assert light_at(document_of(*rooms(0.5)), [(3, 0, 0)])[0].min() > 0.12


def test_a_reskin_needs_no_bake():
    compiler, document = Compiler(), document_of(GROUND)
    red = document.with_roles([Role(document.roles[0].name, material=Material(tint=(1, 0, 0)))])
    assert compiler.bake(document, "draft") is compiler.bake(red, "draft")


def test_an_edit_is_patched_at_once_and_then_baked_as_if_afresh():
    tiles = [box((x, -1, z), (x + 8, 0, z + 8)) for x in range(-24, 24, 8) for z in range(-24, 24, 8)]
    before, compiler, live = document_of(*tiles, sun=Sun(0.0, 90.0)), Compiler(), LiveLight()
    live.catch_up(compiler, before)
    draft, after = live.bake, edits.add(before, box((2, 2, 2), (6, 2.5, 6)))[0]
    live.catch_up(compiler, after)
    assert np.array_equal(
        live.bake.light.texels[: len(draft.light.texels), : draft.light.texels.shape[1]], draft.light.texels
    )
    assert (
        shown(after, live.bake, [(4, 0, 4), (4, 2.5, 4), (-20, 0, -20)])[1] == approx([0, 1, 1]) and not live.is_final
    )
    live.finish(compiler)
    assert live.bake.packed() == Compiler().bake(after).packed()


def test_a_cancelled_bake_stops_and_keeps_the_old_light():
    def cancel(stage, done, total):
        if stage == "light" and done:
            raise KeyboardInterrupt

    live, document = LiveLight(), document_of(GROUND)
    live.catch_up(Compiler(), document)
    draft = live.bake
    with pytest.raises(KeyboardInterrupt):
        live.finish(Compiler(progress=cancel))
    assert (live.bake, live.is_final) == (draft, False)


def test_probes_light_players_by_where_they_stand_and_never_hide_them():
    document = document_of(
        *rooms(0.5), Light((-3, 2.5, 0), colour=(1, 0.2, 0.2)), Spawn((-3, 0, 0)), Spawn((4, 0, 0)), sky=NIGHT
    )
    compiler = Compiler()
    scenery = compiler.preview(document, compiler.bake(document, "draft")).scenery
    plain, lit, dark = (
        tinted([figures([("spawn", "", (x, 0, 0), 0.0)])], np.array([(x, 0, 0)]), own)["colour"].mean(axis=0)
        for x, own in ((0, replace(scenery, light=None)), (-3, scenery), (4, scenery))
    )
    assert lit[0] > 1.5 * dark[0] and dark[1] == approx(plain[1] * 0.62, abs=1)


@pytest.mark.parametrize("strength", [20.0, 400.0])
def test_automatic_exposure_brings_dim_and_bright_levels_together(strength):
    sky = msgspec.structs.replace(NIGHT, exposure=0.0)
    document = document_of(*rooms(0.5), Light((-3, 1.5, 0), strength=strength), Spawn((-3, 0, 0)), sky=sky)
    assert 0.2 < light_at(document, [(-5.5, 0, 0)])[0].mean() < 1.2


def test_the_sun_rises_in_the_east_and_is_highest_at_noon():
    assert sun_at(12.0) == Sun(180.0, 62.0) and sun_at(6.0).yaw > 255 and sun_at(18.0).yaw < 105
