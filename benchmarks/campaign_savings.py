"""How many judgments `--max-judgments` saves on snow-temp, which has ten real ones an item."""

import csv
import random
from collections import Counter, defaultdict

from tlink.crowd.tasks.rules import judgments_wanted
from tlink.protocols.tasks import Design
from training.corpora import DATA

SHUFFLES = 100
# Each fixed number, and the rules to set against it as (--judgments, --max-judgments).
RIVALS = {3: [(2, 3)], 5: [(2, 5), (3, 5)], 7: [(2, 7), (3, 7)], 9: [(2, 9), (3, 9), (4, 9)]}


def replay(design: Design, items: list[list[bool]]) -> tuple[float, float]:
    """Judgments an item, and the majority's accuracy. An item lists who was right, in order."""
    asked = right = 0
    for marks in items:
        count = 0
        while wanted := judgments_wanted(design, Counter(marks[:count])):
            count += wanted
        asked += count
        right += 2 * sum(marks[:count]) > count
    return asked / len(items), right / len(items)


def main() -> None:
    marks = defaultdict(list)
    with (DATA / "crowd" / "snow-temp" / "temp.standardized.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            marks[row["orig_id"]].append(row["response"] == row["gold"])
    chance = random.Random(0)
    items = [chance.sample(each, len(each)) for each in marks.values() for _ in range(SHUFFLES)]
    print("--judgments  --max-judgments  judgments an item  accuracy  saved")
    for fixed, rivals in RIVALS.items():
        for usual, most in [(fixed, fixed), *rivals]:
            cost, accuracy = replay(Design(judgments=usual, max_judgments=most), items)
            print(f"{usual:11}  {most:15}  {cost:17.2f}  {accuracy:8.4f}  {1 - cost / fixed:5.0%}")


if __name__ == "__main__":
    main()
