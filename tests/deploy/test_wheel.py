"""The wheel that users install."""

from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_every_module_model_and_template(tmp_path):
    packages = [ROOT / "common/tlink", ROOT / "app/tlink", *ROOT.glob("services/*/tlink")]
    expected = {
        path.relative_to(package.parent).as_posix()
        for package in packages
        for path in package.rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("tlink/")} == expected
