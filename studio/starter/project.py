"""A new project."""

from pathlib import Path

from library.project.assets import AssetLibrary
from library.project.map_files import create_project
from library.project.project import Project
from studio.starter.dojo import dojo
from studio.starter.highlands import highlands
from studio.starter.kit import MAKERS, asset_of, name_of
from studio.starter.moonspire import moonspire


def create_starter_project(root: Path) -> Project:
    project = create_project(root, {"highlands": highlands(), "moonspire": moonspire(), "dojo": dojo()})
    for tag, makers in MAKERS.items():
        AssetLibrary(project).add([(name_of(maker), asset_of(maker)) for maker in makers], ["starter", tag])
    return project
