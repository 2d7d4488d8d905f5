"""A miniature data set in the layout of Beyond Belief, for training in seconds."""

from itertools import product

FOODS = ("oats", "lentils", "walnuts", "kefir", "plums", "leeks", "trout", "barley")
OUTCOMES = ("blood pressure", "joint pain", "liver fat")
SPLITS = {"train": FOODS[:6], "dev": FOODS[6:7], "test": FOODS[7:]}
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def write_public_data(datasets_dir):
    folder = datasets_dir / "beyond_belief"
    for task in ("spans", "support"):
        (folder / task).mkdir(parents=True)
    for split, foods in SPLITS.items():
        claims = [(food, outcome) for food, outcome in product(foods, OUTCOMES)]
        (folder / "spans" / f"{split}.txt").write_text("\n".join(map(_columns, claims)))
        rows = [row for claim in claims for row in _pairs(claim)]
        lines = [f"{index}\t{row}\n" for index, row in enumerate(rows, 1)]
        (folder / "support" / f"{split}.tsv").write_text(
            "index\tsentence1\tsentence2\tscore\n" + "".join(lines)
        )
    scores = "".join(f"{index}\t{score}\n" for index, score in enumerate([1.5, 4.5] * 3))
    (folder / "support" / "example_output.txt").write_text(f"index\tprediction\n{scores}")
    (folder / "support" / "evaluate_dict.json").write_text("{}")
    return datasets_dir


def _columns(claim):
    food, outcome = claim
    rows = ["One\tI\tO", "trial\tI\tO", "found\tO\tO", "that\tO\tO", f"{food}\tO\tB-CHE"]
    rows += [f"{word}\tO\tI-CHE" for word in f"may lower {outcome}".split()]
    return "\n".join([*rows, ".\tO\tO", ""])


def _pairs(claim):
    food, outcome = claim
    yield f"{food} may lower {outcome}\tVolunteers were recruited by post.\t1.0"
    yield f"{food} may lower {outcome}\tEating {food} lowered {outcome}.\t5.0"
