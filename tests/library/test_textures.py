import io

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from compiler.publishing import undo_batch
from engine.errors import StudioError
from library.documents.materials import Adjustment, Material
from library.importers.texture_sets import find_sets
from library.project.map_files import create_project, load_map
from library.project.materials import MaterialLibrary
from library.storage.blobs import Blob
from library.textures.images import decode_image
from library.textures.layers import build_layers, seams_of
from library.textures.presets import BUILT_IN_PRESETS
from library.textures.starter.catalogue import PATTERNS, built_in
from tests.support import CORPUS, answer, files_in, needs_corpus, sfstudio

PICTURE = np.array(
    [[(200, 40, 40), (40, 200, 40), (40, 40, 200)], [(0, 0, 0), (128, 128, 128), (255, 255, 255)]], np.uint8
)
LARGE = Image.fromarray(PICTURE).resize((48, 32), Image.Resampling.NEAREST)


def encoded(image, kind="PNG", **options):
    data = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(np.asarray(image, np.uint8))).save(
        data, kind, **options
    )
    return data.getvalue()


def layer(kind="colour", **fields):
    images = {name: Blob(encoded(value)) for name, value in fields.items() if isinstance(value, np.ndarray | list)}
    return np.asarray(build_layers(Material(**fields | images))[kind]).astype(int)


def turned_on_its_side():
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(LARGE.transpose(Image.Transpose.ROTATE_90), "JPEG", quality=98, subsampling=0, exif=exif)


@pytest.mark.parametrize(
    "data",
    [
        encoded(LARGE.quantize(6)),
        encoded(LARGE.convert("CMYK"), "JPEG", quality=98),
        turned_on_its_side(),
        encoded(LARGE, "TGA", compression="tga_rle"),
        encoded(LARGE, "TGA", orientation=1),
        encoded(LARGE, "WEBP", lossless=True),
        encoded(LARGE, "BMP"),
        encoded(LARGE, "TIFF"),
    ],
    ids=["palette", "cmyk", "exif", "tga-rle", "tga-top", "webp", "bmp", "tiff"],
)
def test_an_image_looks_as_it_does_in_a_viewer(data):
    pixels = np.asarray(decode_image(data)).astype(int)[8::16, 8::16]
    assert (pixels[..., :3], pixels[..., 3].min()) == (approx(PICTURE, abs=4), 255)


def test_transparency_comes_from_a_palette_from_grey_and_from_a_sixteen_bit_key():
    palette = Image.new("P", (2, 1))
    palette.putpalette([9, 9, 9, 50, 60, 70])
    palette.putpixel((1, 0), 1)
    files = (
        encoded(palette, transparency=0),
        encoded(np.array([[(9, 0), (50, 128)]])),
        encoded(Image.fromarray(np.array([[2313, 32768]], np.uint16)), transparency=2313),
    )
    assert [np.asarray(decode_image(data))[0].tolist() for data in files] == [
        [[9, 9, 9, 0], [50, 60, 70, 255]],
        [[9, 9, 9, 0], [50, 50, 50, 128]],
        [[9, 9, 9, 0], [128, 128, 128, 255]],
    ]


def test_convert_writes_what_import_would_use_and_names_a_bad_file(tmp_path):
    (tmp_path / "photo.JPG").write_bytes(turned_on_its_side())
    answer("convert", tmp_path / "photo.JPG", "-o", tmp_path / "out.png")
    with Image.open(tmp_path / "out.png") as image:
        assert (image.mode, image.size, image.getexif()) == ("RGBA", (48, 32), {})
    (tmp_path / "cut.png").write_bytes(encoded(LARGE)[:70])
    (tmp_path / "huge.png").write_bytes(encoded(Image.new("1", (16385, 1))))
    for name, cause in (("cut.png", "not an image"), ("huge.png", "16,384")):
        assert f"{name}: " in (
            complaint := sfstudio("convert", tmp_path / name, "-o", tmp_path / "no.png", status=2).stderr
        )
        assert cause in complaint


def test_large_checks_shrink_in_linear_light_and_clear_texels_lend_no_colour():
    assert np.unique(layer(colour=np.indices((2048, 2048)).sum(axis=0) % 2 * 255)[..., :3]).tolist() == [188]
    assert layer(colour=[[(0, 0, 0, 0), (20, 200, 40, 255)]])[0] == approx(
        np.array([[20, 200, 40, 0], [20, 200, 40, 255]]), abs=1
    )


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("wall_color.png Wall_Normal.PNG wall_roughness.jpg wall_ao.png", {"wall": "colour normal roughness unused"}),
        (
            "Bricks059_1K-JPG_Color.jpg Bricks059_1K-JPG_NormalGL.jpg Bricks059_1K-JPG_NormalDX.jpg",
            {"Bricks059": "colour green_down normal"},
        ),
        ("rock_diff_2k.jpg rock_nor_gl_2k.png rock_arm_2k.jpg", {"rock_2k": "colour normal packed"}),
        ("tile.tga tile_norm.tga tile_gloss.tga tile_glow.tga", {"tile": "gloss glow normal plain"}),
        ("T_Crate_D.png T_Crate_N.png T_Crate_R.png", {"T_Crate": "colour normal roughness"}),
        ("wood base color.png wood opacity.png", {"wood": "alpha colour"}),
        (
            "brk15.png brk15_c.png trim_s.png trim.png",
            {"brk15": "plain", "brk15_c": "plain", "trim": "plain", "trim_s": "plain"},
        ),
        ("rock_rough.png", {"rock_rough": "plain"}),
        ("moss.jpg moss.png", {"moss": "plain"}),
    ],
)
def test_files_are_gathered_into_sets_by_their_last_word(tmp_path, files, expected):
    names = [
        name.replace("~", " ")
        for name in files.replace("wood base ", "wood~base~").replace("wood op", "wood~op").split()
    ]
    assert {
        found.name: " ".join(sorted(found.files)) for found in find_sets(tmp_path / name for name in names)
    } == expected


def test_a_folder_is_imported_with_its_originals_and_again_as_new_revisions(tmp_path):
    library, art = MaterialLibrary(create_project(tmp_path / "p", {})), tmp_path / "art"
    for name in ("a/moss.png", "b/moss.png", "wall_color.tga", "wall_normal_dx.png"):
        (art / name).parent.mkdir(parents=True, exist_ok=True)
        LARGE.resize((600, 300)).save(art / name)
    (art / "broken.png").write_bytes(b"text")
    (art / "._wall_color.png").write_bytes(b"resource fork")
    result = answer("import", art, "--project", tmp_path / "p")
    assert ([own["name"] for own in result["imported"]], len(result["refused"])) == (["a moss", "b moss", "wall"], 1)
    wall = library.material("WALL")
    assert (wall.colour.data, wall.size, wall.green_down) == ((art / "wall_color.tga").read_bytes(), (2, 1), True)
    assert library.import_images([art / "wall_color.tga"]).entries[0][:2] == ("wall", 2)
    assert library.read(library.materials.get("wall", 1)) == wall


@pytest.mark.parametrize(
    ("files", "name", "maps", "left_out"),
    [
        ("albedo.png normal.png roughness.png", "art", "colour normal roughness", ""),
        ("Door_BaseMap.png Door_Normal.png Door_MaskMap.png", "Door", "colour normal", ""),
        ("Crate_Base_Color.png Crate_Mixed_AO.png", "Crate", "colour", ""),
        ("T_COL_VAR1_2K.jpg T_REFL_2K.jpg T_DISP16_2K.tif T_GLOSS_2K.jpg", "T_2K", "colour roughness", ""),
        ("B7.png B7_1K-JPG_Color.jpg B7_1K-JPG_NormalGL.jpg", "B7", "colour normal", ""),
        ("dup.png dup.jpg dup.psd", "dup", "colour", "dup.jpg dup.psd"),
        ("color.png", "color", "colour", ""),
    ],
)
def test_a_set_as_a_tool_or_a_site_names_it_is_one_material(tmp_path, files, name, maps, left_out):
    library, art = MaterialLibrary(create_project(tmp_path / "p", {})), tmp_path / "art"
    art.mkdir()
    for file in files.split():
        (art / file).write_bytes(encoded(LARGE))
    (entry,), refusals = library.import_images([art])
    assert (entry.name, " ".join(library.read(entry).images())) == (name, maps)
    assert [reason.partition(": ")[0] for reason in refusals] == [str(art / file) for file in left_out.split()]


def test_importing_one_map_again_keeps_the_others_and_a_material_can_be_removed_and_brought_back(tmp_path):
    library = MaterialLibrary(project := create_project(tmp_path / "p", {}))
    colour, normal, rough = paths = [tmp_path / f"crate_{word}.png" for word in ("color", "normal", "rough")]
    for path in paths:
        LARGE.resize((600, 300)).save(path)
    library.import_images(paths)
    for path in (rough, colour):
        LARGE.resize((512, 512)).save(path)
        library.import_images([path])
    crate = library.material("crate")
    assert [image.data for image in crate.images().values()] == [path.read_bytes() for path in (colour, normal, rough)]
    assert (crate.revision, crate.size, library.materials.names()) == (3, (2, 2), ["crate"])
    library.materials.remove("crate")
    assert library.materials.names() == []
    undo_batch(project, 1)
    assert library.material("crate") == crate


def test_a_cancelled_import_leaves_nothing(tmp_path):
    library = MaterialLibrary(create_project(tmp_path / "p", {}))
    for number in range(20):
        Image.new("RGB", (4, 4), (number, 0, 0)).save(tmp_path / f"{number}.png")
    before = files_in(tmp_path / "p")

    def cancel(stage, done, total):
        if done > 10:
            raise StudioError("cancelled")

    with pytest.raises(StudioError, match="cancelled"):
        library.import_images([tmp_path], progress=cancel)
    assert files_in(tmp_path / "p").keys() - before.keys() <= {".studio/lock"}


def test_the_other_maps_are_packed_and_turned_the_right_way_up():
    normal, grey = [[(100, 200, 230)]], [[60]]
    assert layer("detail", normal=normal, roughness=grey)[0, 0, :3].tolist() == [100, 200, 60]
    assert layer("detail", normal=normal, roughness=grey, green_down=True, gloss=True)[0, 0, :3].tolist() == [
        100,
        55,
        195,
    ]
    assert layer(colour=[[(1, 2, 3)]], alpha=grey)[0, 0].tolist() == [1, 2, 3, 60]


def test_adjustments_crop_and_grade():
    def adjusted(**fields):
        return layer(colour=PICTURE, adjustment=Adjustment(**fields))[..., :3]

    assert adjusted(crop=(1 / 3, 0, 1, 0.5)).tolist() == PICTURE[:1, 1:].tolist()
    assert np.ptp(adjusted(saturation=0), axis=2).max() <= 1
    assert adjusted(brightness=0.5) == approx(PICTURE / 2, abs=1)
    assert (adjusted(hue=120)[0].argmax(axis=1).tolist(), adjusted(hue=120)[1].tolist()) == (
        [1, 2, 0],
        PICTURE[1].tolist(),
    )
    assert np.ptp(adjusted(contrast=0)) <= 1


def test_a_seam_is_flagged_until_the_material_is_made_tileable():
    photo = np.random.default_rng(0).normal(110, 14, (200, 200, 3)) + np.linspace(-25, 25, 200)[:, None]
    assert seams_of(Image.fromarray(photo.astype(np.uint8))) == (True, False)
    mended = layer(colour=photo, adjustment=Adjustment(blend=0.2))
    assert (seams_of(Image.fromarray(mended.astype(np.uint8))), mended[..., :3].std()) == (
        (False, False),
        approx(14, abs=2),
    )


@pytest.mark.parametrize("name", PATTERNS)
def test_each_built_in_material_tiles_and_has_relief(name):
    layers = build_layers(built_in(name), 256)
    assert seams_of(layers["colour"]) == (False, False)
    if PATTERNS[name].family != "greybox":
        assert np.asarray(layers["detail"])[..., :2].std() > 1.5


def test_the_presets_dress_the_same_roles_in_different_colours():
    means = [
        np.mean(
            [
                np.asarray(build_layers(own, 64)["colour"])[..., :3].mean(axis=(0, 1))
                for own in preset.materials.values()
            ],
            axis=0,
        )
        for preset in BUILT_IN_PRESETS.values()
    ]
    assert len({frozenset(preset.materials) for preset in BUILT_IN_PRESETS.values()}) == 1
    assert min(np.abs(first - second).max() for first, second in zip(means, np.roll(means, 1, axis=0))) > 20


@needs_corpus
def test_a_folder_dresses_every_role_of_a_real_map_at_its_own_scale():
    folder = CORPUS / "librequake" / "textures"
    loaded = load_map(next(CORPUS.rglob("lqdm1.map")), folder)
    assert ([role.name for role in loaded.document.roles if not role.material], loaded.warnings) == ([], ())
    for role in loaded.document.roles:
        with Image.open(folder / f"{role.name.lstrip('*').lower()}.png") as image:
            assert (role.material.size, role.material.crisp) == ((image.width / 32, image.height / 32), True)
