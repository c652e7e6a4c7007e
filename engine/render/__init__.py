"""The offscreen Vulkan renderer."""
