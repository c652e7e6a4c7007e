"""Run by Blender: bakes the triangles of an .npz file with Cycles, once for each count of samples."""

import sys
import time

import bpy
import numpy as np

source, target = sys.argv[sys.argv.index("--") + 1 :]
given = np.load(source)
bpy.ops.wm.read_factory_settings(use_empty=True)
scene, corners = bpy.context.scene, given["corners"].reshape(-1, 3)[:, [0, 2, 1]] * (1, -1, 1)
mesh = bpy.data.meshes.new("level")
mesh.from_pydata(corners.tolist(), [], np.arange(len(corners)).reshape(-1, 3).tolist())
mesh.uv_layers.new().data.foreach_set("uv", given["uvs"].ravel())
image = bpy.data.images.new("light", *given["size"].tolist(), float_buffer=True)
material = bpy.data.materials.new("grey")
material.use_nodes = True
nodes = material.node_tree.nodes
diffuse = nodes.new("ShaderNodeBsdfDiffuse")
diffuse.inputs["Color"].default_value = (*[float(given["reflectance"])] * 3, 1)
material.node_tree.links.new(diffuse.outputs[0], nodes["Material Output"].inputs[0])
nodes.active = nodes.new("ShaderNodeTexImage")
nodes.active.image = image
mesh.materials.append(material)
scene.collection.objects.link(level := bpy.data.objects.new("level", mesh))
level.select_set(True)
bpy.context.view_layer.objects.active = level

lamp = bpy.data.lights.new("sun", "SUN")
lamp.energy, lamp.angle = float(given["sunlight"]) * np.pi, float(given["sun_angle"])
scene.collection.objects.link(sun := bpy.data.objects.new("sun", lamp))
sun.location = given["toward_sun"][[0, 2, 1]] * (1, -1, 1)
sun.rotation_euler = sun.location.to_track_quat("Z", "Y").to_euler()

scene.world = bpy.data.worlds.new("sky")
scene.world.use_nodes = True
nodes, link = scene.world.node_tree.nodes, scene.world.node_tree.links.new
way, parts, step = (nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "SeparateXYZ", "MapRange"))
for index, value in enumerate((0, 1e-4, *given["skylight"].tolist()), start=1):
    step.inputs[index].default_value = value
link(way.outputs["Generated"], parts.inputs[0])
link(parts.outputs["Z"], step.inputs[0])
link(step.outputs[0], nodes["Background"].inputs["Strength"])
nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)

scene.render.engine, scene.render.threads_mode, scene.render.threads = "CYCLES", "FIXED", int(given["threads"])
scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
scene.cycles.max_bounces = scene.cycles.diffuse_bounces = 2
pictures, times = [], []
for scene.cycles.seed, scene.cycles.samples in enumerate(given["samples"].tolist()):
    start = time.perf_counter()
    bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0)
    times.append(time.perf_counter() - start)
    pictures.append(np.reshape(image.pixels[:], (*given["size"][::-1], 4))[..., 0])
np.savez(target, pictures=pictures, times=times)
