"""The asset browser and the keys, with real input."""

from engine.collision.outlines import solid_triangles
from library.documents.bounds import bounds_of
from library.documents.objects import Instance
from library.importers.obj import encode_obj
from map_studio import edits
from tests.support import controller_of, document_of


def revisions(mapper):
    return [item.asset.revision for _, item in mapper.map.document.of_kind(Instance)]


def test_an_asset_is_made_carried_into_the_map_edited_and_upgraded(mapper, dojo):
    mapper.start(dojo)
    browser = mapper.window.studio.assets
    mapper.click((-1, 1.5, 13))
    mapper.through_dialogs(lambda: mapper.keys("ctrl+m"), "crate")
    mapper.until(lambda: browser.isVisible() and browser.shown)

    for place, ending in (((-9, 0, 6), "Escape"), ((-9, 0, 6), None), ((-7, 0, 9), None)):
        mapper.point_at_card(browser, "crate")
        mapper.send("mousedown", 1)
        mapper.point_at((-10, 0, 5))
        mapper.point_at(place)
        assert mapper.map.is_dragging
        mapper.keys(*filter(None, [ending]))
        mapper.send("mouseup", 1)
        mapper.settle()
    assert mapper.labels() == ["Make asset crate", "Place crate", "Place crate"]
    assert bounds_of(mapper.map.document, mapper.map.selection).tolist() == [[-8, 0, 8], [-6, 1.5, 10]]

    mapper.keys("ctrl+e")
    mapper.fill("Size", "3", 1)
    mapper.keys("Return")
    mapper.through_dialogs(lambda: mapper.keys("ctrl+m"), "crate")
    mapper.until(lambda: browser.shown[0].badge == "2 behind")
    assert revisions(mapper) == [1, 1, 2]

    def upgrade_one(dialog):
        mapper.until(lambda: not browser.pictures.is_busy and mapper.window.background.preview_is_current)
        mapper.screenshot("upgrade")
        assert (revisions(mapper), "differs" in dialog.verdict.text()) == ([1, 2, 2], True)
        mapper.click_button(dialog, "Upgrade the 1")

    mapper.settle()
    mapper.click((-9.8, 1.5, 5.2))
    mapper.through_dialogs(lambda: mapper.command("upgrade"), upgrade_one)
    mapper.through_dialogs(lambda: mapper.command("upgrade"), lambda dialog: mapper.keys("Escape"))
    assert (revisions(mapper), mapper.map.is_dragging) == ([1, 2, 2], False)


def test_a_model_is_imported_in_the_units_chosen_beside_a_player(mapper, dojo, tmp_path):
    world = controller_of(document_of(edits.box((0, 0, 0), (50, 20, 300)))).world
    (tmp_path / "post.obj").write_bytes(encode_obj(solid_triangles(world)))
    mapper.start(dojo)
    browser = mapper.window.studio.assets

    def choose(dialog):
        for box in (dialog.units, dialog.up):
            mapper.click(box.rect().center(), box)
            mapper.keys("Down", "Return")
        mapper.until(lambda: not browser.pictures.is_busy)
        mapper.screenshot("import-model")
        mapper.click_button(dialog, "Import")

    mapper.through_dialogs(lambda: mapper.command("import models"), str(tmp_path / "post.obj"), choose)
    mapper.until(lambda: browser.current == "post")
    mapper.point_at((-9, 0, 6))
    mapper.keys("b")
    low, high = bounds_of(mapper.map.document, mapper.map.selection)
    assert (low[1], (high - low).round(4).tolist()) == (0, [0.5, 3, 0.2])


def test_a_rebound_key_works_at_once_and_in_the_next_start(mapper, dojo):
    def rebind(dialog):
        for words, key in (("fly forward", "z"), ("ruler", "c")):
            mapper.click(dialog.search.rect().center(), dialog.search)
            mapper.keys("ctrl+a")
            mapper.type(words)
            (item,) = (
                own
                for own in map(dialog.tree.topLevelItem, range(dialog.tree.topLevelItemCount()))
                if own.text(0).lower() == words
            )
            mapper.click(dialog.tree.visualItemRect(item).center(), dialog.tree.viewport())
            mapper.keys(key)
        mapper.screenshot("keys")
        mapper.click_button(dialog, "Close")

    mapper.start(dojo)
    mapper.through_dialogs(lambda: mapper.command("keys"), rebind)
    for again in (False, True):
        if again:
            mapper.quit()
            mapper.start(dojo)
        before = mapper.workspace.camera
        mapper.point_at(mapper.view.rect().center())
        mapper.send("keydown", "z", wait=150)
        mapper.send("keyup", "z", "key", "c")
        assert (mapper.workspace.scene.tool, mapper.window.commands.keys_of("clip")) == ("ruler", ())
        assert mapper.workspace.camera != before
