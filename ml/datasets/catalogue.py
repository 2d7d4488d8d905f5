"""The public data sets: where their files come from, and who made them."""

from dataclasses import dataclass
from pathlib import Path

from ml.errors import ModelError
from ml.records import CHECKWORTHY, JUDGE, SELECTION, SPANS, STANCE, STRENGTH, SUPPORT


@dataclass(frozen=True)
class File:
    path: str  # Under the data set's folder.
    # Under the data set's origin. Empty if the file has no pinned address, and needs a folder.
    remote: str
    sha256: str
    origin: str = ""  # If it is not the data set's.


@dataclass(frozen=True)
class Dataset:
    title: str
    # Empty for a set that only serves another: an earlier stage, or its dev and test splits.
    tasks: tuple[str, ...]
    credit: str
    licence: str
    # A GitHub repository and a commit.
    origin: str
    files: tuple[File, ...]

    @property
    def is_downloadable(self) -> bool:
        return all(file.remote for file in self.files)


DATASETS = {
    "beyond_belief": Dataset(
        title="Beyond Belief",
        tasks=(SPANS, SUPPORT, JUDGE),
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
    "climate_fever": Dataset(
        title="CLIMATE-FEVER",
        tasks=(SELECTION, STANCE),
        credit="Diggelmann, Boyd-Graber, Bulian, Ciaramita and Leippold (2020)",
        licence="none stated; Wikipedia text",
        origin="tdiggelm/climate-fever-dataset/03de61617b10a5c1935f8e08bb0e8ac1ee775356",
        files=(
            File(
                "climate-fever.jsonl",
                "dataset/climate-fever.jsonl",
                "8a4b9032d861be482ffb49dddfd283ffa6089e654f1e968040011882c5eb6e0b",
            ),
        ),
    ),
    "claimbuster": Dataset(
        title="ClaimBuster",
        tasks=(CHECKWORTHY,),
        credit="Arslan, Hassan, Li and Tremayne (2020)",
        licence="GPL-3.0; none stated for groundtruth.csv",
        origin="utaresearch/claimbuster-spotter/332bba0819d79f8e42d0a70277597dfe97036873",
        files=(
            File(
                "kfold_25ncs.json",
                "data/two_class/kfold_25ncs.json",
                "10c4ef81d6b5814cee23d8ab7ca5803a0a64944d0da3d813733534ed664ba6fe",
            ),
            File(
                "groundtruth.csv",
                "",
                "64890c51e1092fec0d361ca770b3efccc0c889dd569b46b35922d94c44fa99ea",
            ),
        ),
    ),
    "fever": Dataset(
        title="FEVER",
        tasks=(STANCE,),
        credit="Thorne et al. (2018), and Atanasova et al. (2022)",
        licence="none stated; Wikipedia text",
        origin="asaakyan/covidfact/ceeb613cde5a6c19dea4f2c165654e510ff52b10",
        files=(
            File(
                "dev.raw.input0",
                "RTE-Fever/processed/dev.raw.input0",
                "bfa49901e811005375a93bd2bb6c199d4af24fc919dbf505d7246a6b572d0fbf",
            ),
            File(
                "dev.raw.input1",
                "RTE-Fever/processed/dev.raw.input1",
                "74ffc88ba9ee86d525201bf61f29b33d5fbeb0f1ddae90d2c8f587912b6a55ca",
            ),
            File(
                "dev.label",
                "RTE-Fever/processed/dev.label",
                "5b58f98be8c1b63c3d03ec53432ace30aa335d85541c6a29596d34742e7c45f2",
            ),
            File(
                "fever_sufficient_facts.jsonl",
                "data/sufficient_facts/fever_sufficient_facts.jsonl",
                "c6b8910a3d4a358140ed0bd4fdbb5f94acf957c37b80b4732a1c0577e5979532",
                "copenlu/sufficient_facts/1fbc36364f5639d294299784958599fda0978472",
            ),
        ),
    ),
    "scifact": Dataset(
        title="SciFact",
        tasks=(STANCE, JUDGE),
        credit="Wadden et al. (2020)",
        licence="CC BY 4.0; abstracts ODC-By 1.0",
        origin="",
        files=(
            File(
                "claims_train.jsonl",
                "",
                "f4c8fa82d8bd0653a9cc8d61a6ea48c25eacea64e90af5dbf390ebb1b74372f0",
            ),
            File(
                "claims_dev.jsonl",
                "",
                "86f0435d08fdb65d1aa41d1472684f57e6e71930626497bdf4d7a9ec1a632217",
            ),
            File(
                "corpus.jsonl",
                "",
                "b8d6c89624cb2ed74dee8938effc4f5d8bd2086887880af8110d64be4ceade62",
            ),
        ),
    ),
    "check_covid": Dataset(
        title="Check-COVID",
        tasks=(JUDGE,),
        credit="Wang, Harwood, Chillrud, Ananthram, Subbiah and McKeown (2023)",
        licence="MIT",
        origin="",
        files=(
            File(
                "corpus.json",
                "",
                "d2ff755cf512107224b41b0ea3b5c0c3aaf7f219310432c6b558ae8a421d75b4",
            ),
            File(
                "covidCheck_train_composed.json",
                "",
                "7af449be57bd23c997816a4a55ec4f63594513db67c7eefa99b1d1eb6b85ca06",
            ),
            File(
                "covidCheck_train_extracted.json",
                "",
                "77e336d0d6247cdfae3e5242e5eaa8223ea74885c977bb10cde0039675150585",
            ),
            File(
                "covidCheck_dev_composed.json",
                "",
                "ba71f3fdd6d48b2879374319a636e32c1b167835774f16fafab4e66dd7bac801",
            ),
            File(
                "covidCheck_dev_extracted.json",
                "",
                "c74fedf44f8446d52c93eafa7631c074796b0a1de47c981e931f15422eeacab5",
            ),
        ),
    ),
    "missciplus": Dataset(
        title="MissciPlus",
        tasks=(),
        credit="Glockner, Hou, Nakov and Gurevych (2025)",
        licence="Apache-2.0",
        origin="",
        files=(
            File(
                "dev.missciplus.jsonl",
                "",
                "24491a45a39f909b21f408cc99e93e7a8d1d50f4f3d5e67d7b6f8acf819aca95",
            ),
        ),
    ),
    # It comes with the package, and cites its abstracts from SciFact and Check-COVID.
    "near_misses": Dataset(
        title="Near misses",
        tasks=(JUDGE,),
        credit="model-labelled for Factcheck",
        licence="as Factcheck",
        origin="",
        files=(),
    ),
    "healthver": Dataset(
        title="HealthVer",
        tasks=(STANCE,),
        credit="Sarrouti, Ben Abacha, Mrabet and Demner-Fushman (2021)",
        licence="none stated",
        origin="sarrouti/HealthVer/b20ac99ceed62f5264a319fa25a854df1668d85b",
        files=(
            File(
                "healthver_dev.csv",
                "data/healthver_dev.csv",
                "6f8ea31cbcf2ea5a2d3c82d65587d66e96de4f70e72642bbf7f61fec6ef8a93a",
            ),
        ),
    ),
    "causal_strength": Dataset(
        title="Causal strength",
        tasks=(STRENGTH,),
        credit="Yu, Li and Wang (2019), and Yu, Wang, Guo and Li (2020)",
        licence="none stated",
        origin="junwang4/correlation-to-causation-exaggeration/00337f35825f4f116eaba6688f98b902a49c971c",
        files=(
            File(
                "annotated_pubmed.csv",
                "data/annotated_pubmed.csv",
                "57973580bc93127289105c8f45e9886ad054b5e360a639d7678f15e7c202ad6d",
            ),
            File(
                "annotated_eureka.csv",
                "data/annotated_eureka.csv",
                "a0243352da856be39207a61816350f679ddb28d5d66d2621c786bd412345e2f9",
            ),
        ),
    ),
    "exaggeration": Dataset(
        title="Exaggeration",
        tasks=(),
        credit="Wright and Augenstein (2021), from Sumner et al. (2014) and Bratton et al. (2019)",
        licence="none stated",
        origin="copenlu/scientific-exaggeration-detection/6e535ca60e1e5b09bb2b9b6119637073036660f0",
        files=(
            File(
                "insciout_train.jsonl",
                "data/insciout_train.jsonl",
                "ee5f42661e28d30271060047cdc7a284885ac6dc4e20cc6d780f21a76a56efd5",
            ),
            File(
                "insciout_test.jsonl",
                "data/insciout_test.jsonl",
                "41429cc76860e56b96791be8478c2eb831e19e5d605b529c626b5327f2ed7f0a",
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
        dataset = dataset_named(name)
        remedy = (
            f"Press Download on admin's launch page, or run `factcheck fetch_dataset {name}`."
            if dataset.is_downloadable
            else f"Run `factcheck fetch_dataset {name} --from FOLDER`."
        )
        raise ModelError(f"The data set {dataset.title} is not in {data_dir}. {remedy}")
    return file
