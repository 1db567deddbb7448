"""Models of an earlier encoder are refitted once, and their own weights are never applied."""

import io
import shutil

import numpy as np
import orjson
import pytest

from tests.fixtures.adapting import UNSEEN, found
from tests.fixtures.classifier import reports
from tlink import api
from tlink.archive.cache import Cache, default_cache_path
from tlink.classifier import files, training
from tlink.classifier.model import Model
from tlink.classifier.registry import Registry
from tlink.classifier.store import ModelStore
from tlink.client.classifier import ClassifierClient
from tlink.runtime.errors import PreconditionError
from tlink.runtime.stopping import while_wanted

pytestmark = pytest.mark.filterwarnings("ignore::tlink.api.TlinkWarning")

TEXT = "Ann said she left before 1994."
SPOILT = {"coefficients.npy": -1, "weights.npy": 0}


def aged(model, *, sources=True):
    """The model as another encoder made it: with weights that mean nothing to this one."""
    arrays = dict(files.unzipped(model.files[files.ARRAYS], ""))
    for name in arrays:
        if (factor := SPOILT.get(name.partition("/")[2])) is not None:
            np.save(stream := io.BytesIO(), factor * np.load(io.BytesIO(arrays[name])))
            arrays[name] = stream.getvalue()
    manifest = orjson.loads(model.files[files.MANIFEST]) | {"parser": "earlier"}
    kept = {files.SOURCES: model.files[files.SOURCES]} if sources else {}
    return Model(
        {files.MANIFEST: orjson.dumps(manifest), files.ARRAYS: files.zipped(arrays)} | kept
    )


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def refits(monkeypatch):
    """The names of the models that have been refitted."""
    names, refit = [], training.refit

    def noting(model, *arguments, **named):
        names.append(model.info.name)
        return refit(model, *arguments, **named)

    monkeypatch.setattr(training, "refit", noting)
    return names


def test_commands_refit_once_and_leave_the_users_files_alone(tlink, small_model, refits, tmp_path):
    (stored := aged(small_model)).save(folder := tmp_path / "mine")
    saved, expected = contents(folder), api.Annotator(model=small_model).annotate(TEXT)
    for _ in range(2):
        run = tlink("annotate", "-", "--model", folder, "--format", "json", stdin=TEXT)
        assert run.exit_code == 0
        document = api.Annotator(model=folder).annotate(TEXT)
        assert (document.links, document.models["classifier"]) == (expected.links, stored.info.id)
    assert (refits, contents(folder)) == (["small"], saved)


def test_adapted_parts_are_learnt_again(ward_model, refits):
    expected = found(api.Annotator(model=ward_model).annotate(UNSEEN))
    assert found(api.Annotator(model=aged(ward_model.model)).annotate(UNSEEN)) == expected
    assert refits == ["ward"]


def test_the_cache_forgets_a_model_that_was_deleted(small_model, tmp_path):
    aged(small_model).save(tmp_path / "mine")
    api.Annotator(model=tmp_path / "mine")

    def size_when_pruned():
        cache = Cache(default_cache_path())
        cache.prune()
        cache.close()
        return default_cache_path().stat().st_size

    held = size_when_pruned()
    shutil.rmtree(tmp_path / "mine")
    assert size_when_pruned() < held


def test_without_a_place_for_a_cache_the_model_still_serves(small_model, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TLINK_CACHE_DIR", str(tmp_path / "file" / "cache"))
    ours, expected = (api.Annotator(model=each) for each in (aged(small_model), small_model))
    assert ours.annotate(TEXT).links == expected.annotate(TEXT).links


def test_a_copy_of_an_earlier_bundled_model_is_followed_by_this_one():
    copy = aged(Model.load(), sources=False).renamed("kept")
    document = api.Annotator(model=copy).annotate(TEXT)
    assert (document.links, document.models["classifier"]) == (
        api.annotate(TEXT).links,
        copy.info.id,
    )


def test_a_model_that_has_lost_its_sources_is_refused(parser, redis, small_model, ward_model):
    for model in (aged(each, sources=False) for each in (small_model, ward_model.model)):
        with pytest.raises(PreconditionError, match=r"sources\.zip is missing"):
            api.Annotator(model=model)
        with pytest.raises(PreconditionError, match=r"sources\.zip is missing"):
            training.train(reports(2), parser, base=model)
        with pytest.raises(PreconditionError, match=r"sources\.zip is missing"):
            Registry(redis, lambda: parser).add("lost", model.export())


def test_a_server_starts_though_its_active_model_cannot_serve(redis, serve, small_model):
    model, store = aged(small_model, sources=False), ModelStore(redis)
    store.activate(store.add(model.info, model.export(), "").id)
    client = ClassifierClient(serve("parser", "classifier"))
    with pytest.raises(PreconditionError, match=r"sources\.zip is missing"):
        client.annotate(TEXT)
    client.activate("bundled")
    assert client.annotate(TEXT).links


def test_a_server_ends_a_refit_whose_caller_has_gone(parser, redis, small_model, refits):
    Registry(redis, lambda: parser).add("small", aged(small_model).export())
    with while_wanted(lambda: False):
        Registry(redis, lambda: parser).classifier("small")
    assert Registry(redis, lambda: parser).classifier("small").info.parser == parser.model
    assert refits == ["small"]
