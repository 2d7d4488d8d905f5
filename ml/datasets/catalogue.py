"""The public data sets: where their files come from, and who made them."""

from dataclasses import dataclass
from pathlib import Path

from ml.errors import ModelError
from ml.records import SPANS, SUPPORT


@dataclass(frozen=True)
class File:
    path: str  # Under the data set's folder.
    remote: str  # Under the data set's origin.
    sha256: str


@dataclass(frozen=True)
class Dataset:
    title: str
    # Empty for a similarity set, which serves only as an earlier stage of training.
    tasks: tuple[str, ...]
    credit: str
    licence: str
    # A GitHub repository and a commit.
    origin: str
    files: tuple[File, ...]


DATASETS = {
    "beyond_belief": Dataset(
        title="Beyond Belief",
        tasks=(SPANS, SUPPORT),
        credit="Zuo, Mathur, Kela, Salek Faramarzi and Banerjee (2022)",
        licence="none stated",
        origin="chzuo/jdsa_cross_genre_validation/c0f5597891994261f48289e7e66c79c82a213d98",
        files=(
            File(
                "spans/train.txt",
                "Task1/Data/train.txt",
                "dd7059f556d220031b9f494b55558299f2f903c73deae6dc143e7797094852f1",
            ),
            File(
                "spans/dev.txt",
                "Task1/Data/dev.txt",
                "a2f8eac2dbda0fa0c1aea4b754b1942234c61b66479e9b9c9140be96b9721e29",
            ),
            File(
                "spans/test.txt",
                "Task1/Data/test.txt",
                "0184d371ee74552517c88a9255b15d410505d0f9cded8442400d3dcafb569efb",
            ),
            File(
                "support/train.tsv",
                "Task2/Data/train.tsv",
                "e1fbe4b6961b34b9fbdbfaa4d1069d946ebc862c9ec20608ad31adfdbd9ec8e2",
            ),
            File(
                "support/dev.tsv",
                "Task2/Data/dev.tsv",
                "fb4c0207825dca4f89756ff2cae26de96a66309a321d4bc089a44a89ebfabf29",
            ),
            File(
                "support/test.tsv",
                "Task2/Data/test.tsv",
                "7092cd63daf1c23b6d3e0c12edd77a0a115ed2c436b14b8a70c55e4605a16680",
            ),
            File(
                "support/evaluate_dict.json",
                "Task2/evaluate_dict.json",
                "742236ee2891a3fe80aa11eba1e53db0d6d1941a09a6a4fd279bc837bd40f820",
            ),
            File(
                "support/example_output.txt",
                "Task2/example_output.txt",
                "a177df41180cbe8fbb93216f890b994241832d555fde39e0eb229304fc8b1a3d",
            ),
        ),
    ),
    "stsb": Dataset(
        title="STS benchmark",
        tasks=(),
        credit="Cer, Diab, Agirre, Lopez-Gazpio and Specia (2017)",
        licence="see LICENSE in PhilipMay/stsb-multi-mt",
        origin="PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385",
        files=(
            File(
                "stsb-en-train.csv",
                "data/stsb-en-train.csv",
                "e1e84fec60bbb598735552f54a35f4949904a484750fd2cb11e2720e49f63da6",
            ),
            File(
                "stsb-en-dev.csv",
                "data/stsb-en-dev.csv",
                "d29586e96558c4eb52cf5ea5d14e9c24d3bf0e44f111b017caba43a5adc33226",
            ),
        ),
    ),
    "biosses": Dataset(
        title="BIOSSES",
        tasks=(),
        credit="Sogancioglu, Ozturk and Ozgur (2017)",
        licence="GPL-3.0",
        origin="hieunguyen7337/KeBioLM/bc7c3667c786236252ba5b26b3b921197465b7a3",
        files=(
            File(
                "train.tsv",
                "data/BIOSSES/train.tsv",
                "19dfcb8d4f07636422cb4b945992131383bf0dfa87847012673abcfc026aa9e7",
            ),
        ),
    ),
}


def dataset_named(name: str) -> Dataset:
    if name not in DATASETS:
        raise ModelError(f"There is no data set {name!r}. Choose from: {', '.join(DATASETS)}.")
    return DATASETS[name]


def is_present(name: str, data_dir: Path) -> bool:
    return all((data_dir / name / file.path).is_file() for file in dataset_named(name).files)


def file_of(name: str, path: str, data_dir: Path) -> Path:
    """One file of a data set that has been fetched."""
    file = data_dir / name / path
    if not file.is_file():
        raise ModelError(
            f"The data set {dataset_named(name).title} is not in {data_dir}. "
            f"Run `factcheck fetch_dataset {name}`."
        )
    return file
