"""Lighting a map in the real window."""

import numpy as np

from engine.render.camera import Camera
from engine.ui.graphics import Graphics, stored_graphics
from map_studio import edits


def brightness_at(mapper, name, point):
    mapper.settle()
    x, y = mapper.workspace.camera.pixel_of(point, mapper.view.view_size)
    corner = mapper.view.mapToGlobal(mapper.view.rect().topLeft())
    x, y = round(x) + corner.x(), round(y) + corner.y()
    return mapper.screenshot(name)[y - 8 : y + 8, x - 8 : x + 8].mean()


def test_light_arrives_follows_an_edit_and_the_time_of_day_and_can_be_turned_off(mapper, dojo):
    mapper.start(dojo, light=True)
    background, spot = mapper.window.background, (-12, 0, 2)
    mapper.window.studio.panes.look_from(Camera((-12, 1.7, 8), 0, -12))
    mapper.until(lambda: background.light_is_final)
    sunny, seen = brightness_at(mapper, "light-sunny", spot), []
    background.listeners.append(lambda: seen.append(background.preview.scenery.light))
    mapper.map.edit("Roof", edits.add(mapper.map.document, edits.box((-17, 2.5, -3), (-7, 3, 9)))[0])
    mapper.until(lambda: background.light_is_final)
    assert None not in seen and len(set(seen)) == 3  # The old light, the patched, and the final.
    assert brightness_at(mapper, "light-shaded", spot) < 0.75 * sunny

    mapper.keys("ctrl+z")
    mapper.fill("Time of day", "23")
    mapper.keys("Return")
    mapper.until(lambda: mapper.map.document.settings.sky.hour == 23 and background.light_is_final)
    assert brightness_at(mapper, "light-night", spot) < 0.7 * sunny
    mapper.command("lightmap texels")
    mapper.command("render scale 50")
    mapper.settle()
    assert mapper.view.shown.show_texels and np.allclose(
        mapper.view.shown.size, np.divide(mapper.view.view_size, 2), atol=1
    )
    assert stored_graphics() == Graphics("automatic", 50)
    mapper.screenshot("light-texels")
    mapper.keys("F10")
    mapper.until(lambda: background.preview.scenery.light is None)
