"""Groups a collection's tellings by the happening that they tell.

The chances below were chosen on ECB+'s and Event StoryLine's training and development topics.
"""

from tlink.chronology.happenings.clustering import Clusters
from tlink.chronology.happenings.scorer import Scored
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.happenings.vetoes import Vetoes

LIKELY = 0.33
"""The mean chance from which joining two groups gives the best CoNLL F1."""
SURE = 0.7
"""The mean chance from which a timeline joins two groups."""
ON_ONE_DAY = 0.25
"""The same, for groups that are dated to the same day."""
DISPUTED = 0.35
"""The same, for groups that disagree. It can be low, since their entry shows both sides."""


def likely_clusters(tellings: Tellings, scored: Scored) -> Clusters:
    """The groups by the scorer alone."""
    clusters = Clusters(len(tellings.items), scored.pairs)
    clusters.join(LIKELY)
    return clusters


def sure_clusters(tellings: Tellings, scored: Scored) -> Clusters:
    """The groups that a timeline shows.

    Tellings that agree are joined first. So two documents that both tell of two payments give two
    entries, and no conflict.
    """
    clusters, vetoes = Clusters(len(tellings.items), scored.pairs), Vetoes(tellings)
    clusters.join(SURE, vetoes.restating)
    clusters.join_pairs(scored.chorus, vetoes.chorusing)
    clusters.join(SURE, vetoes.retelling)
    clusters.join(ON_ONE_DAY, vetoes.coinciding)
    clusters.join(DISPUTED, vetoes.disputing)
    clusters.join_pairs(_nouns_and_verbs(tellings), vetoes.taking_place)
    return clusters


def _nouns_and_verbs(tellings: Tellings) -> list[tuple[int, int]]:
    places = {telling: place for place, telling in enumerate(tellings.items)}
    return [(place, places[noun.verb]) for noun, place in places.items() if noun.verb]
