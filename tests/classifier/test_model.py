"""Model files: saved and loaded whole, and refused when damaged or hostile."""

import io
import zipfile

import numpy as np
import orjson
import pytest

from tests.fixtures.classifier import reports
from tlink.classifier import files
from tlink.classifier.classifier import Classifier
from tlink.classifier.model import Model
from tlink.classifier.training import train
from tlink.protocols.classifier import TrainingOptions
from tlink.runtime.errors import InputError, LimitError, NotFoundError


def with_manifest(model, **changes):
    manifest = orjson.loads(model.files[files.MANIFEST]) | changes
    return {**model.files, files.MANIFEST: orjson.dumps(manifest)}


def with_part(model, **changes):
    return with_manifest(model, parts={"links": model.parts["links"].description | changes})


def with_arrays(model, **changes):
    arrays = dict(files.unzipped(model.files[files.ARRAYS], ""))
    for name, array in changes.items():
        np.save(stream := io.BytesIO(), array, allow_pickle=True)
        arrays[f"links/{name}.npy"] = stream.getvalue()
    return {**model.files, files.ARRAYS: files.zipped(arrays)}


def with_views(model, view):
    count = len(model.links["links"].kernel.terms) * model.info.examples
    sizes = np.full(count, len(view), np.uint32)
    return with_arrays(model, views=np.frombuffer(view * count, np.uint8), sizes=sizes)


def test_a_folder_and_an_export_give_the_same_model(small_model, tmp_path):
    small_model.save(tmp_path / "folder")
    (tmp_path / "model.zip").write_bytes(small_model.export())
    for path in ("folder", "model.zip"):
        loaded = Model.load(tmp_path / path)
        assert (loaded.info, loaded.examples) == (small_model.info, small_model.examples)
    assert np.load(tmp_path / "folder" / files.ARRAYS)["links/coefficients"].shape == (80, 3)


def test_saving_replaces_a_model_and_nothing_else(small_model, tmp_path):
    small_model.save(tmp_path / "model")
    small_model.renamed("second").save(tmp_path / "model")
    assert Model.load(tmp_path / "model").info.name == "second"
    with pytest.raises(InputError, match="not a model"):
        small_model.save(tmp_path)


def test_another_programs_model_is_not_replaced(small_model, tmp_path):
    (tmp_path / files.MANIFEST).write_text("{}")
    with pytest.raises(InputError, match="not a model"):
        small_model.save(tmp_path)


def test_a_save_that_was_cut_short_can_be_repeated(small_model, tmp_path):
    (tmp_path / f".{files.MANIFEST}.0a1b2c3d.part").write_text("{")
    small_model.save(tmp_path)
    assert Model.load(tmp_path).info == small_model.info


def test_what_is_not_a_model_is_named(tmp_path):
    with pytest.raises(NotFoundError, match="absent"):
        Model.load(tmp_path / "absent")
    with pytest.raises(InputError, match=r"model\.json.* is missing"):
        Model.load(tmp_path)
    (tmp_path / "notes.txt").write_text("hello")
    with pytest.raises(InputError, match=r"notes\.txt: not a readable tlink model"):
        Model.load(tmp_path / "notes.txt")


FAULTS = {
    "a later format": lambda m: with_manifest(m, format=3),
    "a path as a name": lambda m: with_manifest(m, name="../x"),
    "an unknown option": lambda m: with_manifest(m, options={"code": "print"}),
    "an unknown label": lambda m: with_part(m, labels={"SOON": 40, "AFTER": 20, "BEFORE": 20}),
    "a wrong count": lambda m: with_part(m, labels={"BEFORE": 10**12, "AFTER": 1, "VAGUE": 1}),
    "a list for a manifest": lambda m: {**m.files, files.MANIFEST: b"[]"},
    "cut arrays": lambda m: {**m.files, files.ARRAYS: m.files[files.ARRAYS][:500]},
    "a cut header": lambda m: {
        **m.files,
        files.ARRAYS: files.zipped({"links/intercept.npy": b"\x93NUMPY\x01\x00\x04\x00{'a'"}),
    },
    "a pickle": lambda m: with_arrays(m, intercept=np.array([print] * 3, object)),
    "not a number": lambda m: with_arrays(m, intercept=np.full(3, np.nan)),
    "a wrong shape": lambda m: with_arrays(m, coefficients=np.zeros((3, 3))),
    "huge sizes": lambda m: with_arrays(m, sizes=np.full(240, 2**32 - 1, np.uint32)),
    "wrong views": lambda m: with_views(m, b"abcde"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_an_unsound_model_is_refused(small_model, fault):
    with pytest.raises(InputError, match=r"^upload: "):
        Classifier(Model(FAULTS[fault](small_model), "upload"))


@pytest.mark.parametrize(
    "tree",
    [
        b"{",
        b'[["a"],[5]]',
        b'[["a","b"],[-1,2]]',
        b"[[[]],[0]]",
        orjson.dumps([["a"] * 2001, [0] + [1] * 2000]),
    ],
)
def test_unsound_trees_never_reach_compiled_code(parser, tree):
    model = train(reports(4), parser, TrainingOptions("paper")).model
    with pytest.raises(InputError, match="not a sound"):
        Classifier(Model(with_views(model, tree)))


def test_an_archive_cannot_exhaust_memory_or_reach_files(small_model, monkeypatch, tmp_path):
    exported = files.zipped({**small_model.files, "../escaped": b"x"})
    Model.from_export(exported, "upload").save(tmp_path / "model")
    assert {path.name for path in tmp_path.rglob("*")} == {"model", *files.NAMES}

    bomb = files.zipped({files.ARRAYS: bytes(2**21)})
    with zipfile.ZipFile(other := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr(files.ARRAYS, b"x")
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    with pytest.raises(LimitError, match="limit of 1 M"):
        Model.from_export(bomb, "upload")
    with pytest.raises(InputError, match="deflate"):
        Model.from_export(other.getvalue(), "upload")


def test_a_model_of_an_earlier_release_is_refitted(small_model, parser, tmp_path):
    Model(with_part(small_model, kernel="earlier")).save(tmp_path)
    assert Classifier.load(tmp_path, parser).info.labels == small_model.info.labels
