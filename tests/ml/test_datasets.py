import hashlib
from dataclasses import replace

import pytest

from ml import datasets
from ml.datasets.catalogue import File
from ml.datasets.formats import parse_span_columns, parse_support_pairs, read_lines
from ml.datasets.science import scifact_abstracts
from ml.datasets.similarity import read_similarity
from ml.errors import ModelError
from ml.records import SpanExample, SupportExample

COLUMNS = "Trials\tI\tO\nsay\tO\tO\ncafés\tO\tB-CHE\nhelp\tO\tI-CHE\nrest\tO\tB-CHE\n\nHi\tI\tO"
PAIRS = 'index\ts1\ts2\tscore\n1\ttea\t"Open quote\t1.0\n2\ttea\tB\t4.5\n3\tsalt\tC\t2\n'


@pytest.fixture
def tiny(monkeypatch):
    """A data set of two files, each of which should hold PAIRS."""
    checksum = hashlib.sha256(PAIRS.encode()).hexdigest()
    files = tuple(File(f"support/{it}.tsv", f"{it}.tsv", checksum) for it in ("train", "dev"))
    dataset = replace(datasets.DATASETS["beyond_belief"], origin="repo", files=files)
    monkeypatch.setitem(datasets.DATASETS, "tiny", dataset)


def write(folder, **files):
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / f"{name}.tsv").write_text(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_columns_read_the_same_however_they_were_saved(tmp_path, encoding):
    (tmp_path / "file").write_text(COLUMNS, encoding=encoding, newline="\r\n")
    assert list(parse_span_columns(read_lines(tmp_path / "file"))) == [
        SpanExample("Trials say cafés help rest", (0, 6), ((11, 21), (22, 26))),
        SpanExample("Hi", (0, 2)),
    ]


def test_consecutive_pairs_with_one_claim_form_one_abstract():
    assert list(parse_support_pairs(PAIRS.splitlines())) == [
        SupportExample("tea", ('"Open quote', "B"), (1.0, 4.5)),
        SupportExample("salt", ("C",), (2.0,)),
    ]


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (parse_span_columns, "a\tI\tO\nb\tO", "Line 2 is not a token"),
        (parse_span_columns, "\n\na\tO\tO", "line 3 has no link"),
        (parse_support_pairs, "1\ta\tb\t3\n2\ta\t3", "Line 2 has 3 columns"),
        (parse_support_pairs, "1\ta\tb\t7", "Line 1 has the score '7'"),
        (parse_support_pairs, "1\ta\tb\tnan", "Line 1 has the score 'nan'"),
    ],
)
def test_a_bad_line_is_named(parse, text, message):
    with pytest.raises(ModelError, match=message):
        list(parse(text.splitlines()))


@pytest.mark.parametrize(
    "text",
    ['"a, b",c,0\nd,e,4\nf,g,1\n', "id\tone\ttwo\tscore\n7\ta, b\tc\t0\n8\td\te\t4\n9\tf\tg\t1"],
)
def test_similarity_scores_are_stretched_onto_the_scale(tmp_path, text):
    (tmp_path / "file").write_text(text)
    assert read_similarity(tmp_path / "file") == [("a, b", "c", 1), ("d", "e", 5), ("f", "g", 2)]


def test_a_missing_data_set_names_the_command_that_fetches_it(tmp_path):
    assert not datasets.is_present("beyond_belief", tmp_path)
    with pytest.raises(ModelError, match=r"Press Download .*fetch_dataset beyond_belief"):
        datasets.load("beyond_belief", "spans", "train", tmp_path)


def test_fetching_from_the_pinned_address(tiny, file_server, tmp_path):
    root, url = file_server
    write(root / "repo", train=PAIRS, dev=PAIRS)
    datasets.fetch("tiny", tmp_path, base_url=url)
    assert datasets.is_present("tiny", tmp_path)
    assert (tmp_path / "tiny/support/dev.tsv").read_text() == PAIRS


@pytest.mark.parametrize(("dev", "message"), [({"dev": "changed"}, "checksum"), ({}, "status 404")])
def test_a_bad_download_leaves_nothing(tiny, file_server, tmp_path, dev, message):
    root, url = file_server
    write(root / "repo", train=PAIRS, **dev)
    with pytest.raises(ModelError, match=message):
        datasets.fetch("tiny", tmp_path, base_url=url)
    assert not (tmp_path / "tiny").exists()


def test_a_dead_server_suggests_fetching_from_a_folder(tiny, dead_url, tmp_path):
    with pytest.raises(ModelError, match=r"cannot be reached.*--from FOLDER"):
        datasets.fetch("tiny", tmp_path, base_url=dead_url)


@pytest.mark.parametrize("given", ["source", "source/tiny"])
def test_fetching_from_a_folder(tiny, tmp_path, given):
    write(tmp_path / "source/tiny/support", train=PAIRS, dev=PAIRS)
    datasets.fetch("tiny", tmp_path / "data", tmp_path / given)
    assert datasets.is_present("tiny", tmp_path / "data")


def test_the_digest_follows_content_not_order(span_examples):
    assert datasets.digest(span_examples) == datasets.digest(reversed(span_examples))
    changed = [replace(span_examples[0], spans=()), *span_examples[1:]]
    assert datasets.digest(changed) != datasets.digest(span_examples)


def test_the_public_files_match_their_checksums_and_published_sizes(shared):
    for name, dataset in datasets.DATASETS.items():
        for file in dataset.files:
            content = (shared / "data" / name / file.path).read_bytes()
            assert hashlib.sha256(content).hexdigest() == file.sha256
    sizes = [
        len(datasets.load("beyond_belief", task, split, shared / "data"))
        for task in ("spans", "support")
        for split in datasets.SPLITS
    ]
    assert sizes == [3868, 695, 649, 80, 41, 82]


@pytest.mark.parametrize(
    ("name", "task", "sizes"),
    [
        ("climate_fever", "stance", [1072, 164, 271]),
        ("claimbuster", "checkworthy", [8095, 875, 1032]),
        ("causal_strength", "strength", [5134, 200, 1126]),
    ],
)
def test_the_classifiers_data_has_its_fixed_splits(shared, name, task, sizes):
    splits = [datasets.load(name, task, split, shared / "data") for split in datasets.SPLITS]
    assert list(map(len, splits)) == sizes


def test_scifact_trains_on_no_abstract_that_is_evidence_in_dev_or_test(shared):
    train, dev, test = (scifact_abstracts(it, shared / "data") for it in datasets.SPLITS)
    tested = [it.sentences for it in test if it.rationales]
    assert len(tested) == 209
    assert {it.sentences for it in train}.isdisjoint([*tested, *(it.sentences for it in dev)])


def test_a_data_set_with_no_pinned_address_asks_for_a_folder(tmp_path, dead_url):
    with pytest.raises(ModelError, match="fetch_dataset scifact --from FOLDER"):
        datasets.fetch("scifact", tmp_path, base_url=dead_url)


def test_a_damaged_data_set_says_what_to_do(tmp_path):
    (tmp_path / "climate_fever").mkdir()
    (tmp_path / "climate_fever" / "climate-fever.jsonl").write_text('{"claim": "Half a file"}')
    with pytest.raises(ModelError, match="Fetch the data set again"):
        datasets.load("climate_fever", "stance", "train", tmp_path)
