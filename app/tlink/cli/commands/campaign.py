"""`tlink campaign`: from a pool of text to judgments to a retrained model."""

import click

from tlink.cli.campaign import create, files, people, rounds, workers


@click.group(
    commands=[
        create.create,
        *(rounds.list_, rounds.status, rounds.advance, rounds.run, rounds.budget, rounds.activate),
        *(people.invite, people.revoke, people.stop, people.reinstate, people.gold, people.settle),
        *(workers.study, workers.payments, workers.work),
        *(files.send, files.collect, files.recall, files.results, files.judgments),
        *(files.export, files.import_, files.delete),
    ]
)
def command() -> None:
    """Have text labelled by people or a language model, and retrain on it.

    Campaigns live on a server: `tlink serve` on this machine, unless --server names another.

    \b
    tlink campaign create news articles/ --budget 300usd --invite ann,bo,cy
    tlink campaign run news
    tlink campaign activate news
    """
