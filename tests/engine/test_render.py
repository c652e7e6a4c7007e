"""Pictures from real Vulkan. The suite fails on any message from the validation layer."""

import hashlib
import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from compiler.overlays import overlay_of
from compiler.pipeline import Compiler
from compiler.questions import Overlay
from engine.package.sky import Sun
from engine.render.camera import Camera
from engine.render.driver import open_renderer
from engine.render.frame import Comparison, Frame
from library.documents.materials import Material, Role
from library.storage.blobs import Blob
from map_studio import arranging, edits
from map_studio.edits import box
from map_studio.outline import selection_outline
from tests.support import ROOT, document_of
from tests.yard import dojo

SIZE = (320, 240)
ABOVE = Camera((0, 20, 0), 0, -90)
GROUND = box((-30, -1, -30), (30, 0, 30), "ground")


@pytest.fixture(scope="module")
def renderer():
    opened = open_renderer()
    yield opened
    opened.close()


def image_role(name, pixels, size=2, **fields):
    encoded = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(encoded, "PNG")
    return Role(name, material=Material(colour=Blob(encoded.getvalue()), size=(size, size), crisp=True), **fields)


def plain(name, *colour):
    return image_role(name, [[colour]])


def draw(renderer, document, camera=ABOVE, **options):
    return renderer.draw(Frame(camera, SIZE, Compiler().preview(document).scenery, **options))[..., 2::-1].astype(int)


def colour_at(picture, point, camera=ABOVE):
    x, y = camera.pixel_of(point, SIZE)
    return picture[int(y), int(x)]


def test_the_shaders_were_built_from_the_present_sources():
    folder = ROOT / "engine" / "render" / "shaders"
    recorded = dict(line.split()[::-1] for line in (folder / "sources.sha256").read_text().splitlines())
    sources = [path for path in folder.iterdir() if path.suffix in (".vert", ".frag", ".glsl")]
    assert recorded == {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in sources}, (
        "run scripts/build-shaders"
    )


@pytest.mark.parametrize("draft", [False, True])
def test_a_texture_lies_upright_and_unmirrored_on_a_wall(renderer, draft):
    quarters = image_role("wall", [[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 255)]])
    picture = draw(
        renderer,
        document_of(box((0, 0, -1), (2, 2, 0), "wall")).with_roles([quarters]),
        Camera((1, 1, 1.5), 0, 0),
        draft=draft,
    )
    assert [picture[y, x].argmax() for y, x in ((60, 100), (60, 220), (180, 100))] == [0, 1, 2]
    assert picture[180, 220].min() > 100


@pytest.mark.parametrize("draft", [False, True])
def test_a_shadow_falls_away_from_the_sun(renderer, draft):
    document = document_of(GROUND, box((-1, 4, -1), (1, 5, 1)), sun=Sun(yaw=90, elevation=45)).with_roles(
        [plain("ground", 160, 160, 160)]
    )
    picture = draw(renderer, document, draft=draft)
    assert colour_at(picture, (4.5, 0, 0)).sum() < 0.85 * colour_at(picture, (-4.5, 0, 0)).sum()
    assert colour_at(picture, (0, 0, 4.5)) == approx(colour_at(picture, (-4.5, 0, 0)), abs=3)


def test_a_cut_out_casts_the_shadow_of_what_is_solid_in_it(renderer):
    document = document_of(GROUND, box((-1, 4, -1), (1, 5, 1), "leaves"), sun=Sun(yaw=90, elevation=45))
    for alpha in (255, 0):
        roles = [plain("ground", 160, 160, 160), image_role("leaves", [[(0, 99, 0, alpha)]], surface="cutout")]
        picture = draw(renderer, document.with_roles(roles))
        assert (colour_at(picture, (4.5, 0, 0)).sum() < 0.85 * colour_at(picture, (-4.5, 0, 0)).sum()) == bool(alpha)


def test_sky_brushes_show_the_sky_and_let_the_sun_through(renderer):
    roofed = document_of(GROUND, box((-30, 25, -30), (30, 26, 30), "sky")).with_roles([Role("sky", "sky")])
    for camera in (ABOVE, Camera((0, 2, 0), 0, 80)):
        assert np.abs(draw(renderer, roofed, camera) - draw(renderer, document_of(GROUND), camera)).mean() < 0.5
    red, _, blue = draw(renderer, roofed, Camera((0, 2, 0), 0, 60))[120, 160]
    assert blue > red + 50


def test_distant_black_and_white_checks_average_in_linear_light(renderer):
    checks = image_role("ground", np.indices((256, 256)).sum(axis=0) % 2 * 255, size=1)
    pictures = [
        draw(renderer, document_of(GROUND).with_roles([role])) for role in (checks, plain("ground", 188, 188, 188))
    ]
    assert pictures[0][120, 160] == approx(pictures[1][120, 160], abs=2)


def test_edges_are_anti_aliased_except_in_drafts(renderer):
    document = document_of(GROUND, box((-3, 0, -3), (3, 0.01, 3), "dark")).with_roles(
        [plain("ground", 255, 255, 255), plain("dark", 0, 0, 0)]
    )
    greys = [draw(renderer, document, replace(ABOVE, yaw=20), draft=draft)[..., 0] for draft in (False, True)]
    assert [int(((grey > 70) & (grey < 170)).sum() > 30) for grey in greys] == [1, 0]


def test_cutouts_liquids_and_unseen_faces_each_show_what_is_behind(renderer):
    def seen(role, **options):
        document = document_of(GROUND, box((-3, 2, -3), (3, 3, 3), "top")).with_roles(
            [plain("ground", 255, 0, 0), role]
        )
        return draw(renderer, document, **options)[120, 160]

    assert seen(image_role("top", [[(0, 0, 255, 0)]], surface="cutout")).argmax() == 0
    assert seen(image_role("top", [[(0, 0, 255)]], surface="liquid"))[::2].min() > 30
    hidden = image_role("top", [[(0, 0, 255)]], surface="unseen")
    assert seen(hidden, show_unseen=True)[2] > seen(hidden)[2] + 30


def test_the_grid_the_outline_and_both_overlays_change_the_picture(renderer):
    document = dojo()
    level, camera = Compiler().level(document), Camera((-19, 12, 21), -42, -24)
    bare = draw(renderer, document, camera)
    extras = [
        {"grid": 1.0},
        {"sketches": selection_outline(document, [3]).sketches},
        *({"sketches": overlay_of(level, Overlay(name)).sketches} for name in ("collision", "navigation", "reach")),
    ]
    for options in extras:
        assert (np.abs(draw(renderer, document, camera, **options) - bare).max(axis=2) > 8).mean() > 0.01


def test_edits_draw_as_a_fresh_renderer_would_and_leak_nothing(renderer):
    compiler, document, counts = Compiler(), dojo(), []
    for step in range(40):
        document = edits.move(document, [3], (0.25, 0, 0))
        frame = Frame(
            ABOVE,
            (200 + step % 2, 150),
            compiler.preview(document).scenery,
            selection_outline(document, [3]).sketches,
            draft=True,
        )
        picture = renderer.draw(frame)
        counts.append(renderer.gpu.live_resources)
    fresh = open_renderer()
    assert (fresh.draw(frame) == picture).all()
    fresh.close()
    assert max(counts) == counts[0]


def test_a_frame_with_no_map_is_sky():
    fresh = open_renderer()
    assert fresh.draw(Frame(Camera(pitch=40), (8, 8), grid=1.0))[..., 0].min() > 150
    fresh.close()


def picture_blob(pixels):
    return image_role("", pixels).material.colour


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(("lean", "sun_yaw"), [((218, 128), -90), ((38, 128), 90), ((128, 218), 0), ((128, 38), 180)])
def test_a_normal_map_leans_the_way_that_its_picture_lies(renderer, lean, sun_yaw, mirrored):
    """On a floor the picture's right is +X, unless it is mirrored, and its top is -Z."""
    role = Role("ground", material=Material(normal=picture_blob([[(*lean, 218)]]), tint=(0.3, 0.3, 0.3)))
    document = document_of(GROUND).with_roles([role])
    document, sun_yaw = (arranging.flip(document, [1], 0), -sun_yaw) if mirrored else (document, sun_yaw)
    toward, away = (
        draw(renderer, document.with_settings(sun=Sun(yaw, 30)))[120, 160].sum() for yaw in (sun_yaw, sun_yaw + 180)
    )
    assert toward > 1.4 * away


def test_a_smooth_surface_shows_the_sun_and_a_rough_one_does_not(renderer):
    def glint(roughness):
        role = Role("ground", material=Material(roughness=picture_blob([[roughness]]), tint=(0.05, 0.05, 0.05)))
        return draw(renderer, document_of(GROUND, sun=Sun(0, 90)).with_roles([role]))[120, 160].sum()

    assert glint(50) > 2 * glint(255)


@pytest.mark.parametrize("draft", [False, True])
def test_a_glow_map_shows_only_on_a_role_that_gives_light(renderer, draft):
    material = Material(glow=picture_blob([[(0, 255, 0)]]), tint=(0, 0, 0))
    greens = [
        draw(renderer, document_of(GROUND).with_roles([Role("ground", "opaque", material, glow)]), draft=draft)[
            120, 160, 1
        ]
        for glow in (0, 1)
    ]
    assert greens[0] < 30 and greens[1] > 215


@pytest.mark.parametrize(("wipe", "edge"), [(0.25, 80), (None, 160)])
def test_a_comparison_draws_other_materials_on_the_left(renderer, wipe, edge):
    document = document_of(GROUND, box((-2, 0, -2), (2, 0.1, 2), "mark")).with_roles(
        [plain("ground", 255, 0, 0), plain("mark", 0, 255, 0)]
    )
    other = Compiler().preview(document.with_roles([plain("ground", 0, 0, 255)])).scenery.materials
    channels = draw(renderer, document, comparison=Comparison(other, wipe)).argmax(axis=2)
    assert channels[10, [0, edge - 1, edge, -1]].tolist() == [2, 2, 0, 0]
    assert (channels[120, [75, 160, 240]] == 1).tolist() == [wipe is None, wipe is not None, wipe is None]


def test_any_run_of_reskins_draws_as_a_fresh_renderer_would(renderer):
    compiler, document = Compiler(), document_of(GROUND, box((-5, 0, -5), (5, 1, 5), "top"))
    for step in range(14):
        name, side = ("ground", "top")[step % 3 == 0], 300 if step == 6 else 4
        document = document.with_roles([image_role(name, np.full((side, side, 3), (18 * step, 90, 200 - 9 * step)))])
        picture = renderer.draw(frame := Frame(ABOVE, SIZE, compiler.preview(document).scenery, draft=step % 2 == 0))
    fresh = open_renderer()
    assert (fresh.draw(frame) == picture).all()
    fresh.close()
