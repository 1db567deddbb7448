"""The kernels and settings that a model can be trained with."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, product
from typing import Any, NamedTuple

from tlink.classifier.graph_cues import NODE_CUES, PAIR_CUES
from tlink.classifier.kernels import graph
from tlink.classifier.kernels.base import Kernel, KernelSum
from tlink.classifier.kernels.cues import CUES, CueKernel
from tlink.classifier.kernels.fragments import FragmentKernel
from tlink.classifier.kernels.trees import TreeKernel
from tlink.classifier.kernels.vectors import VectorKernel
from tlink.document.links import ALL_KINDS, LinkKind
from tlink.protocols.classifier import PRESETS, TREE_KERNELS, TrainingOptions
from tlink.protocols.corrections import PARTS
from tlink.runtime.errors import InputError

MAX_COST = 100

# Cues with few values are taken two at a time. Those with many are taken with just three others.
_FEW = """when unit preposition host_form form tense kind marker level turn event_signal time_signal
    rival""".split()
_MANY = "lemma host_lemma auxiliaries shape phrase word_before adverb".split()
_TEMPLATES = (
    *((cue,) for cue in CUES),
    *combinations(_FEW, 2),
    *product(_MANY, ["when", "preposition", "turn"]),
)
_DEFAULT = (FragmentKernel(), CueKernel(templates=_TEMPLATES, weight=2), VectorKernel(weight=0.25))

_OF_EVENTS = "a.form b.form a.kind b.kind turn first_signal second_signal".split()
_EVENT_TEMPLATES = (
    *((cue,) for cue in PAIR_CUES),
    *combinations(_OF_EVENTS, 2),
    *product("a.lemma b.lemma a.auxiliaries b.auxiliaries a.marker b.marker".split(), ["turn"]),
    ("order", "gap"),
    *product(["a.lemma"], ["b.form", "second_signal"]),
    ("b.lemma", "a.form"),
    ("a.when", "b.when"),
    ("a.form", "b.form", "turn"),
)
_GRAPH: dict[LinkKind, tuple[Kernel[Any], ...]] = {
    LinkKind.DATE: (
        graph.DateCueKernel(templates=tuple((cue,) for cue in NODE_CUES), weight=2),
        graph.DateVectorKernel(weight=0.7),
    ),
    LinkKind.EVENT: (
        graph.EventCueKernel(templates=_EVENT_TEMPLATES, weight=2),
        graph.EventVectorKernel(weight=0.75),
    ),
}


class Preset(NamedTuple):
    """The kernel and the SVM's cost for one kind of link."""

    kernel: KernelSum
    cost: float


def kinds_learnt(options: TrainingOptions) -> tuple[LinkKind, ...]:
    """The kinds of link that these options learn. Ng & Kan link only events and times."""
    return (LinkKind.TIME,) if options.preset == "paper" else ALL_KINDS


def preset_for(options: TrainingOptions, kind: LinkKind = LinkKind.TIME) -> Preset:
    """The kernel and cost for one kind of link. Tree kernels compare only an event and a time."""
    _check(options)
    if kind is not LinkKind.TIME:
        return Preset(KernelSum(_GRAPH[kind]), options.cost or 1.0)
    terms: list[Kernel[Any]] = []
    if options.preset == "default":
        terms += _DEFAULT
    if options.preset == "paper" or options.tree_kernel:
        variant = options.tree_kernel or "pt"
        terms += [
            TreeKernel(tree="path", variant=variant),
            TreeKernel(tree="time", variant=variant),
        ]
    return Preset(KernelSum(tuple(terms)), options.cost or 1.0)


def kept_by_refit(given: Mapping[str, Any], of_base: TrainingOptions) -> TrainingOptions:
    """The options for training a base model again, with no new labels.

    If no setting but the base is `given`, the model is made again as it was. Otherwise the others
    have their defaults, as in any training.
    """
    if given.keys() <= {"base", "time_words"}:
        return replace(of_base, **given)
    return TrainingOptions(**given)


def _check(options: TrainingOptions) -> None:
    if options.preset not in PRESETS:
        raise InputError(f"the preset must be {' or '.join(PRESETS)}, not {options.preset!r:.40}")
    if unknown := [part for part in options.parts if part not in PARTS]:
        raise InputError(f"a part must be one of {', '.join(PARTS)}, not {unknown[0]!r:.40}")
    if options.tree_kernel not in (None, *TREE_KERNELS):
        raise InputError(f"the tree kernel must be one of {', '.join(TREE_KERNELS)}")
    if options.cost is not None and not 0 < options.cost <= MAX_COST:
        raise InputError(f"the cost must be above 0 and at most {MAX_COST}, not {options.cost}")
