"""Terrain as it is compiled, walked on, drawn and lit."""

from collections import Counter
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from compiler.picking import pick_surface
from compiler.pipeline import Compiler
from engine.arrays import joined_rows, triangle_normals
from engine.collision.probes import probe
from engine.navigation.following import follow
from engine.navigation.routes import Router
from engine.package.codec import decode_level, encode_level
from engine.package.container import DamagedError
from engine.package.ground import TOLERANCES
from engine.package.ground_codec import decode_ground, encode_ground, ground_meshes
from engine.package.light import decoded
from engine.package.sky import Sun, palette_of
from engine.render.camera import Camera
from engine.render.driver import open_renderer
from engine.render.frame import Frame
from library.documents.materials import Material, Role
from library.documents.objects import Bridge, Light, River, Road, Wall
from map_studio import edits
from map_studio.terrain import painting, paths, sculpting
from map_studio.terrain.brushes import Tip
from studio.starter import nature
from tests.hills import height_at, hills, plain, wooded
from tests.support import Run, controller_of, hold, route

SIZE = 320, 240


def ground_of(document):
    return Compiler().preview(document).scenery.ground


def plants_of(document):
    return joined_rows(*(tile.plants for tile in ground_of(document).tiles))


@settings(max_examples=6)
@given(levels=st.lists(st.integers(0, 2), min_size=6, max_size=6), rise=st.floats(0, 60))
def test_tiles_at_any_levels_cover_the_ground_once_with_no_crack(levels, rise):
    meshes = [tile.levels[level] for tile, level in zip(ground_of(hills(rise)).tiles, levels)]
    corners = np.concatenate([mesh.vertices["position"][mesh.triangles] for mesh in meshes])
    rises = triangle_normals(corners)[:, 1]
    assert rises.min() > 0 and rises.sum() / 2 == approx(298 * 198)
    edges = Counter(frozenset(map(tuple, own[pair].tolist())) for own in corners for pair in ([0, 1], [1, 2], [2, 0]))
    loose = np.array([list(edge) for edge, count in edges.items() if count != 2])
    assert ((np.abs(loose[..., 0]) == 149) | (np.abs(loose[..., 2]) == 99)).all()


def test_collision_stays_near_the_heights_and_even_ground_has_few_triangles():
    document, spots = hills(12), np.random.default_rng(0).uniform(-98, 98, (2000, 2))
    world = Compiler().layout(document).world
    met = 50 - 100 * probe(world, np.insert(spots, 1, 50, axis=1), (0, -100, 0))["fraction"]
    assert np.abs(met - height_at(document, *spots)).max() < 1.6 * TOLERANCES[0] * 2
    assert len(Compiler().layout(plain()).world.triangles) < 149 * 99 * 2 / 8


def test_a_player_falls_through_a_hole_and_not_once_it_is_filled():
    holed = sculpting.set_holes(plain(), 4, (0, 0))
    assert Run(holed, (0, 0.1, 0), hold(128)).positions[-1, 1] < -5
    assert sculpting.set_holes(holed, 6, (0, 0), is_hole=False).digest == plain().digest


def test_a_bridge_crosses_a_gorge_and_a_wall_follows_the_ground():
    gorge = paths.lay(plain(), River(((0, -12, -140), (0, -12, 140)), bank=80.0))[0]
    assert not route(gorge, (-30, 0, 0), (30, 0, 0)).reachable
    bridged = paths.lay(gorge, Bridge(((-16, 0, 0), (0, 0, 5), (16, 0, 0))))[0]
    run = follow(
        controller_of(bridged), Router(Compiler().graph(bridged), bridged.settings.profile), (-30, 0, 0), (30, 0, 0)
    )
    assert run.arrived and run.feet[:, 1].min() > -0.1
    walled = paths.lay(hills(), Wall(((0, 50, -110), (0, 50, 110))))[0]
    zs = np.linspace(-90, 90, 40)
    tops = 50 - 100 * probe(Compiler().layout(walled).world, [(0, 50, z) for z in zs], (0, -100, 0))["fraction"]
    assert tops == approx(height_at(walled, *((0, z) for z in zs)) + 4, abs=0.15)


def test_a_scatter_keeps_to_its_density_slopes_mask_and_clear_of_roads():
    document, key = wooded(plain(), density=200.0)
    all_over = plants_of(document)
    assert len(all_over) == approx(200 * 2.98 * 1.98, rel=0.03) and len(np.unique(all_over["size"])) > 1000
    assert not np.array_equal(
        plants_of(edits.set_field(document, [key], "seed", 2))["position"][:9], all_over["position"][:9]
    )
    cleared = paths.lay(
        painting.sow(document, key, Tip(30, 1, 0), (-80, 0), grows=False), Road(((50, 0, -99), (50, 0, 99)))
    )[0]
    left = plants_of(cleared)
    assert (
        np.abs(left["position"][:, 0] - 50).min() > 5.4
        and np.hypot(left["position"][:, 0] + 80, left["position"][:, 2]).min() > 27
    )
    assert set(left.view("V32").tolist()) < set(all_over.view("V32").tolist()) and len(left) > 0.85 * len(all_over)
    steep = wooded(hills(40), most_slope=15.0, lowest=0.0)[0]
    places = plants_of(steep)["position"]
    assert (
        places[:, 1].min() > -0.5
        and np.abs(height_at(steep, *places[:, ::2] + (2, 0)) - height_at(steep, *places[:, ::2] - (2, 0))).max()
        < 4 * 0.3
    )


def test_a_trunk_stops_a_runner_and_its_crown_does_not_and_routes_go_round():
    document = wooded(plain(), density=300.0)[0]
    compiler, plants = Compiler(), plants_of(document)
    x, _, z = plants["position"][np.abs(plants["position"]).sum(axis=1).argmin()]
    hits = probe(compiler.layout(document).world, [(x, 1, z + 1.5), (x + 1, 5, z + 1)], (0, 0, -2))["item"]
    assert hits[0] >= 0 > hits[1] and compiler.prover(document).regions.count == 1
    router = Router(compiler.graph(document), document.settings.profile)
    assert all(follow(controller_of(document), router, (-140, 0, own), (140, 0, -own)).arrived for own in (0.5, 60.5))


def test_a_rock_keeps_its_own_collision_wherever_it_is_turned():
    document = wooded(plain(), nature.boulder, density=5.0)[0]
    plants, world = plants_of(document), Compiler().layout(document).world
    tops = 20 - 30 * probe(world, plants["position"] * (1, 0, 1) + (0, 20, 0), (0, -30, 0))["fraction"]
    assert np.ptp((tops - plants["position"][:, 1]) / plants["size"]) < 0.01 and tops.min() > 0.8


SPOTS = st.tuples(st.floats(-160, 160), st.floats(-110, 110))


@settings(max_examples=5)
@given(steps=st.lists(st.tuples(st.integers(0, 7), SPOTS), min_size=3, max_size=6))
def test_an_incremental_build_equals_a_clean_one(steps):
    document, key = wooded(hills(), density=30.0)
    document, (wall,) = paths.lay(document, Wall(((-40, 0, -30), (20, 0, 40))))
    compiler, tip = Compiler(), Tip(25, 1, 0.5)
    for kind, (x, z) in steps:
        compiler.level(document)
        document = (
            lambda own: sculpting.sculpt(own, "raise", tip, (x, z)),  # noqa: B023
            lambda own: sculpting.set_holes(own, 6, (x, z)),  # noqa: B023
            lambda own: painting.paint(own, "snow", tip, (x, z)),  # noqa: B023
            lambda own: painting.sow(own, key, tip, (x, z), grows=False),  # noqa: B023
            lambda own: paths.lay(own, Road(((x, 3, z), (x + 50, 0, z + 9))))[0],  # noqa: B023
            lambda own: paths.lay(own, Bridge(((x, 12, z), (x + 40, 12, z))))[0],  # noqa: B023
            lambda own: edits.move(own, [wall, 1][int(x > 0) :][:1], (3, 1, 0)),  # noqa: B023
            lambda own: edits.set_field(own, [key], "density", 20 + abs(x) / 8),  # noqa: B023
        )[kind](document)
    package = encode_level(compiler.level(document))
    assert package == encode_level(Compiler(threads=1).level(document)) == encode_level(decode_level(package))


def test_a_stroke_compiles_only_its_own_tile_and_paint_changes_no_geometry():
    document, compiler = wooded(hills())[0], Compiler()
    before = compiler.preview(document)
    after = compiler.preview(sculpting.sculpt(document, "raise", Tip(10), (-80, -40)))
    assert [old is new for old, new in zip(before.scenery.ground.tiles, after.scenery.ground.tiles)] == [False] + [
        True
    ] * 5
    painted = compiler.preview(painting.paint(document, "snow", Tip(10, 1), (-80, -40)))
    assert painted.layout.geometry_hash == before.layout.geometry_hash != after.layout.geometry_hash
    assert (
        pick_surface(
            compiler.preview(painting.paint(plain(), "snow", Tip(10, 1), (5, 5))), ((5, 9, 5), (0, -1, 0))
        ).role
        == "snow"
    )


def test_a_package_with_unsound_terrain_is_refused():
    ground = ground_of(wooded(plain())[0])
    about, members = encode_ground(ground)
    plants = members["ground/plants.bin"]
    for name, data in (
        ("ground/paint.png", b""),
        ("ground/plants.bin", plants[:-32]),
        ("ground/plants.bin", plants[:-4] + b"\x07\0\0\0"),
        ("ground/plants.bin", b"\xff" * 4 + plants[4:]),
    ):
        with pytest.raises(DamagedError):
            decode_ground(about, members | {name: data}, ground_meshes(ground), 9)


def test_baked_ground_has_the_sky_the_shadow_of_a_hill_and_the_light_of_a_lamp():
    document = sculpting.ramp(plain(), Tip(12, 1, 1), (0, 40, -200), (0, 40, 200)).with_settings(sun=Sun(90.0, 30.0))
    light = Compiler().bake(edits.add(document, Light((-100, 4, 50), strength=400.0))[0], "draft").light
    around, sun = decoded(light._without_probes(np.array([(-130.0, 0, -60), (40, 0, 0), (120, 0, 0), (-100, 0, 50)])))
    assert sun == approx([1, 0, 1, 1]) and around[0] == approx(palette_of(document.settings.sky).skylight, abs=0.06)
    assert around[3] - around[0] == approx(1, abs=0.12)


@pytest.mark.parametrize("draft", [False, True])
def test_covers_plants_their_shadows_and_the_guides_are_drawn(draft):
    def colours_at(document, *points, **options):
        picture = renderer.draw(Frame(camera, SIZE, Compiler().preview(document).scenery, draft=draft, **options))[
            ..., 2::-1
        ].astype(int)
        return [picture[int(y), int(x)] for x, y in (camera.pixel_of(point, SIZE) for point in points)]

    tints = {"grass": (0, 1, 0), "rock": (1, 0, 0), "snow": (0, 0, 1), "pine needles": (1, 1, 0)}
    document = painting.paint(
        sculpting.ramp(plain(), Tip(8, 1, 1), (20, 30, -90), (20, 30, 90)), "snow", Tip(5, 1, 0), (-20, 10)
    )
    document = document.with_roles(
        Role(name, material=Material(tint=tint)) for name, tint in tints.items()
    ).with_settings(sun=Sun(0.0, 45.0))
    camera = Camera((0, 60, 0), 0, -90)
    with closing(open_renderer()) as renderer:
        places = (-5, 0, 0), (16, 15, 0), (-20, 0, 10)
        assert [own.argmax() for own in colours_at(document, *places)] == [1, 0, 2]
        plain_green, marked = colours_at(document, places[0])[0], colours_at(document, *places[:2], steepest=46.0)
        assert marked[0][2] > plain_green[2] + 15 and marked[1][0] > 2 * marked[1][1]
        forest = wooded(document, density=12.0)[0]
        tree = (plants := plants_of(forest))[np.abs(plants["position"] - (-15, 0, -10)).sum(axis=1).argmin()]
        camera = Camera(tuple(tree["position"] + (0, 40, 0)), 0, -90)
        crown, shade = colours_at(forest, tree["position"] + (0.8, 6, 0), tree["position"] + (0, 0, 5.5 * tree["size"]))
        assert crown[0] > 100 > crown[2] and shade[1] < plain_green[1] - 15
