"""From a material's images and adjustments to the pixels that are drawn."""

import functools

import msgspec
import numpy as np
from PIL import Image

from engine.arrays import Array
from engine.errors import StudioError
from engine.imaging import from_linear, resized, to_linear
from library.documents.materials import Adjustment, Material
from library.storage.blobs import Blob
from library.textures.images import decode_image
from library.textures.starter.catalogue import pattern_maps

LARGEST_SIDE = 1024
PATTERN_SIDE = 512
_WHOLE = Adjustment().crop
_USUAL_ROUGHNESS = 217
_GREY = np.array([0.299, 0.587, 0.114], np.float32)
_Crop = tuple[float, float, float, float]


def recipe_of(material: Material) -> Material:
    """Without what is applied as it is drawn, so that equal recipes share their layers."""
    plain = Material()
    return msgspec.structs.replace(material, name="", revision=0, size=plain.size, tint=plain.tint)


def _cropped(image: Image.Image, crop: _Crop) -> Image.Image:
    left, top = min(round(crop[0] * image.width), image.width - 1), min(round(crop[1] * image.height), image.height - 1)
    box = left, top, max(round(crop[2] * image.width), left + 1), max(round(crop[3] * image.height), top + 1)
    return image if crop == _WHOLE else image.crop(box)


def _with_gaps_filled(image: Image.Image) -> Image.Image:
    """The colour of clear texels, which is often black, would otherwise creep in at a distance."""
    if (alpha := image.getchannel("A")).getextrema()[0]:
        return image
    mean = image.resize((1, 1), Image.Resampling.BOX).convert("RGB")  # Pillow weights it by alpha.
    filled = Image.composite(image, mean.resize(image.size), alpha.point(lambda value: 255 * bool(value)))
    filled.putalpha(alpha)
    return filled


@functools.lru_cache(maxsize=5)  # One material's maps, so that dragging a slider decodes nothing.
def _fitted(image: Blob, crop: _Crop, is_colour: bool, largest_side: int) -> Image.Image:
    own = _cropped(decode_image(image.data, is_colour), crop)
    own = _with_gaps_filled(own) if is_colour else own
    return resized(own, (min(own.width, largest_side), min(own.height, largest_side)), is_colour=is_colour)


_pattern_maps = functools.lru_cache(maxsize=1)(pattern_maps)


def _maps_of(material: Material, side: int, largest_side: int) -> dict[str, Image.Image]:
    crop, drawn = material.adjustment.crop, _pattern_maps(material.pattern, side) if material.pattern else {}
    maps = {kind: _cropped(Image.fromarray(pixels), crop).convert("RGBA") for kind, pixels in drawn.items()}
    for kind, image in material.images().items():
        try:
            maps[kind] = _fitted(image, crop, kind in ("colour", "glow"), largest_side)
        except StudioError as error:
            raise StudioError(f"the {kind} map of a material cannot be used: {error}") from error
    return maps


def _blended(pixels: Array, share: float) -> Array:
    """Lays the end of each axis over its start. The fade keeps its contrast, and a drift of light is evened out."""
    field = pixels.astype(np.float32)
    for _ in range(2):
        if (width := int(len(field) * share)) > 0:
            weight = ((np.arange(width, dtype=np.float32) + 0.5) / width)[:, None, None]
            start, end = field[:width], field[-width:]
            drift = (end.mean(axis=(0, 1)) - start.mean(axis=(0, 1))) / (len(field) - width)
            field -= drift * (np.arange(len(field), dtype=np.float32) - len(field) / 2)[:, None, None]
            mean, weight = (start.mean(axis=(0, 1)) + end.mean(axis=(0, 1))) / 2, weight * weight * (3 - 2 * weight)
            start[:] = (
                mean + ((start - mean) * weight + (end - mean) * (1 - weight)) / np.hypot(weight, 1 - weight) ** 0.6
            )
            field = field[:-width]
        field = field.swapaxes(0, 1)
    return np.asarray((field + 0.5).clip(0, 255), np.uint8)


def _graded(image: Image.Image, adjustment: Adjustment) -> Image.Image:
    _, hue, saturation, brightness, contrast, _ = msgspec.structs.astuple(adjustment)
    if (hue, saturation, brightness, contrast) == (0, 1, 1, 1):
        return image
    grey, cosine, sine = np.tile(_GREY, (3, 1)), np.cos(np.radians(hue)), np.sin(np.radians(hue))
    turn = cosine * np.eye(3) + sine * np.cross(np.eye(3), np.ones(3) / 3**0.5)
    matrix = (grey + saturation * (np.eye(3) - grey) @ turn) * contrast * brightness
    middle = float(np.asarray(image.resize((1, 1), Image.Resampling.BOX))[0, 0, :3] @ _GREY)
    rows = np.column_stack([matrix, np.full(3, middle * (1 - contrast) * brightness)]).round(6)
    graded = image.convert("RGB").convert("RGB", tuple(rows.ravel().tolist()))
    graded.putalpha(image.getchannel("A"))
    return graded


def _mask_of(image: Image.Image) -> Image.Image:
    """A mask is grey, or is all in the alpha of a plain image."""
    grey = image.convert("L")
    return (
        image.getchannel("A")
        if len(set(grey.getextrema())) == 1 and image.getchannel("A").getextrema()[0] != 255
        else grey
    )


def _common_size(*images: Image.Image | None) -> tuple[int, int]:
    sizes = [image.size for image in images if image] or [(1, 1)]
    return max(size[0] for size in sizes), max(size[1] for size in sizes)


def build_layers(
    material: Material, pattern_side: int = PATTERN_SIDE, largest_side: int = LARGEST_SIDE
) -> dict[str, Image.Image]:
    """RGBA images: `colour` with alpha, and perhaps `detail` (a normal's X and Y, then roughness) and `glow`."""
    maps, adjustment = _maps_of(material, pattern_side, largest_side), material.adjustment

    def at(size: tuple[int, int], kind: str, otherwise: tuple[int, ...]) -> Image.Image:
        return resized(maps[kind], size, crisp=material.crisp) if kind in maps else Image.new("RGBA", size, otherwise)

    size = _common_size(maps.get("colour"), maps.get("alpha"))
    layers = {"colour": _graded(at(size, "colour", (255,) * 4), adjustment)}
    if "alpha" in maps:
        layers["colour"] = Image.merge("RGBA", [*layers["colour"].split()[:3], _mask_of(at(size, "alpha", ()))])
    if "normal" in maps or "roughness" in maps:
        size = _common_size(maps.get("normal"), maps.get("roughness"))
        across, up, *_ = at(size, "normal", (128, 128, 255, 255)).split()
        roughness = at(size, "roughness", (_USUAL_ROUGHNESS,) * 4).getchannel(
            "G"
        )  # Where glTF and packed maps keep it.
        flips = (False, material.green_down and "normal" in maps, material.gloss and "roughness" in maps)
        bands = [
            band.point(lambda value: 255 - value) if flip else band
            for band, flip in zip((across, up, roughness), flips)
        ]
        layers["detail"] = Image.merge("RGB", bands).convert("RGBA")
    if "glow" in maps:
        layers["glow"] = Image.alpha_composite(Image.new("RGBA", maps["glow"].size, "black"), maps["glow"])
    if adjustment.blend:
        return {kind: Image.fromarray(_blended(np.asarray(own), adjustment.blend)) for kind, own in layers.items()}
    return layers


def swatch(colour: Image.Image, material: Material, side: int) -> Image.Image:
    """One repeat of a colour layer, tinted."""
    pixels = np.array(resized(colour, (side, side), crisp=material.crisp))
    pixels[..., :3] = from_linear(to_linear(pixels[..., :3]) * np.array(material.tint, np.float32))
    return Image.fromarray(pixels)


def seams_of(colour: Image.Image) -> tuple[bool, bool]:
    """Whether a seam would show at the sides, and at the top: whether the step there is beyond those within."""
    found = []
    for field in (np.asarray(colour, np.float32)[..., :3], np.asarray(colour, np.float32)[..., :3].swapaxes(0, 1)):
        steps, run = np.roll(field, -1, axis=1) - field, max(len(field) // 16, 1)
        smoothed = steps[: len(field) // run * run].reshape(-1, run, *steps.shape[1:]).mean(axis=1)  # Grain hides none.
        strengths = [np.abs(own).mean(axis=(0, 2)) for own in (steps, smoothed)]
        found.append(any(len(own) > 3 and own[-1] > 1.25 * np.sort(own[:-1])[-2:].mean() + 1.5 for own in strengths))
    return found[0], found[1]
