"""Opens the renderer, or explains why there is none. Importing the Vulkan bindings fails without a loader."""

from typing import TYPE_CHECKING

from engine.errors import StudioError

if TYPE_CHECKING:
    from engine.render.renderer import Renderer

_ADVICE = (
    "Install your graphics card's Vulkan driver or, to draw on the processor, Mesa's "
    "(on Debian and Ubuntu: apt install libvulkan1 mesa-vulkan-drivers)."
)


def open_renderer() -> "Renderer":
    try:
        import vulkan
    except OSError as error:
        raise StudioError(f"Nothing can be drawn: the Vulkan loader is not installed. {_ADVICE}") from error
    from engine.render.gpu import Gpu
    from engine.render.renderer import Renderer

    try:
        return Renderer(Gpu())
    except (vulkan.VkError, StudioError) as error:
        cause = error if isinstance(error, StudioError) else f"no Vulkan driver was found ({type(error).__name__})"
        raise StudioError(f"Nothing can be drawn: {cause}. {_ADVICE}") from error
