"""A landscape, made in the real window."""

import numpy as np
from PIL import Image
from PySide6.QtWidgets import QListWidget, QToolButton

from engine.render.camera import Camera
from library.documents.objects import Bridge, Rings, Road, Scatter, Spawn
from library.project.assets import AssetLibrary
from library.terrain.land import required_land
from library.terrain.relief import noise
from studio.starter import nature
from studio.starter.kit import asset_of
from tests.hills import height_at
from tests.support import CORPUS


def heights_file(folder):
    if CORPUS:
        return next(CORPUS.glob("dem/*.png"))
    samples = 500 + 200 * noise(np.arange(400.0), np.arange(340.0)[:, None], 80)
    Image.fromarray(samples.astype(np.uint16)).save(folder / "heights.png")
    return folder / "heights.png"


def test_import_sculpt_paint_lay_scatter_walk_and_undo(mapper, tmp_path):
    mapper.start()
    AssetLibrary(mapper.map.project).add([("pine", asset_of(nature.tall_pine))])
    first, dock = mapper.map.document.digest, mapper.window.studio.terrain_dock

    def press(name):
        button = next(
            own for own in dock.findChildren(QToolButton) if own.defaultAction() is mapper.window.commands.widgets[name]
        )
        mapper.click(button.rect().center(), button)

    def on_ground(x, z):
        return required_land(mapper.map.document).on_ground((x, z))

    def set_up(dialog):
        dialog.spacing.setValue(2)
        dialog.high.setValue(45)
        mapper.screenshot("terrain-import")
        mapper.click_button(dialog, "OK")

    def tick_the_pine(dialog):
        options = dialog.findChild(QListWidget)
        mapper.click(options.visualItemRect(options.item(0)).center(), options.viewport())
        mapper.keys("space")
        mapper.click_button(dialog, "OK")

    mapper.open_dock("Terrain")
    mapper.through_dialogs(lambda: press("import-heights"), str(heights_file(tmp_path)), set_up)
    mapper.until(lambda: mapper.labels() == ["Import heights"])
    mapper.window.studio.panes.look_from(Camera(tuple(on_ground(0, 130) + (0, 110, 0)), 0, -42))
    mapper.until(lambda: mapper.window.background.preview_is_current)
    mapper.point_at(on_ground(-50, 0))
    mapper.keys("p")
    before, ((spawn, seated),) = height_at(mapper.map.document, (-50, 0)), mapper.map.document.of_kind(Spawn)
    mapper.drag(on_ground(-60, 0), on_ground(-40, 0))
    rise = height_at(mapper.map.document, (-50, 0)) - before
    assert rise > 1 and abs(mapper.map.document.objects[spawn].position[1] - seated.position[1] - rise) < 0.2

    press("terrain-paint")
    mapper.drag(on_ground(50, -40), on_ground(70, -40))
    press("path-road")
    for place in ((-70, 50), (-20, 40), (10, 55)):
        mapper.click(on_ground(*place))
    mapper.screenshot("terrain-road")
    mapper.keys("Return")
    press("path-bridge")
    mapper.drag(on_ground(12, 55), on_ground(60, 50))
    mapper.through_dialogs(lambda: press("new-scatter"), tick_the_pine)
    for z in (10, 30):
        mapper.drag(on_ground(-30, z), on_ground(50, z))
    press("skyway")
    for place in ((-80, -50), (90, -20)):
        mapper.click(on_ground(*place))
    mapper.until(lambda: mapper.labels()[-1] == "Lay skyway")
    press("show-contours")
    mapper.settle()
    mapper.screenshot("terrain-made")
    assert [len(list(mapper.map.document.of_kind(kind))) for kind in (Road, Bridge, Scatter, Rings)] == [1, 1, 1, 1]
    assert sum(len(tile.plants) for tile in mapper.window.background.preview.scenery.ground.tiles) > 50

    mapper.window.studio.panes.look_from(Camera(tuple(on_ground(-60, 48) + (0, 2, 0)), 283, 0))
    mapper.point_at(mapper.view.rect().center())
    mapper.keys("g")
    mapper.until(lambda: mapper.view.walk)
    mapper.send("keydown", "w")
    mapper.until(lambda: mapper.view.walk.player.distance > 20)
    mapper.send("keyup", "w")
    mapper.screenshot("terrain-walk")
    x, y, z = mapper.view.walk.player.pose.eye
    assert abs(y - 1.6 - height_at(mapper.map.document, (x, z))) < 0.6
    mapper.keys("Escape", *["ctrl+z"] * len(mapper.labels()))
    assert mapper.map.document.digest == first
