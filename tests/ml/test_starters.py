import pytest

from ml import datasets
from ml.cards import read_card, starter_folder
from ml.evaluation import evaluate
from ml.int8.exports import default_folder
from ml.loading import load_model
from ml.recipes import RECIPES, STARTER_RECIPES
from ml.recipes.encoders import REVISIONS
from ml.records import TASKS, SpanExample, SupportExample
from ml.spans.tagger import tokenize_words
from ml.spans.words import split_words

CLAIM = "walking 7,500 steps a day lowers the risk of stroke by 12%"


@pytest.fixture(scope="module")
def extractor():
    return load_model(starter_folder("spans"), exports=default_folder())


@pytest.fixture(scope="module")
def verifier():
    return load_model(starter_folder("support"), exports=default_folder())


@pytest.mark.parametrize("task", TASKS)
def test_a_starter_is_small_and_made_by_its_recipe(task):
    folder = starter_folder(task)
    assert sum(file.stat().st_size for file in folder.iterdir()) < 8_000_000
    assert read_card(folder).recipe == RECIPES[STARTER_RECIPES[task]]
    assert read_card(folder).int8.allows_int8
    assert read_card(folder).revisions == {
        it: REVISIONS[it] for it in read_card(folder).recipe.encoders
    }


@pytest.mark.models
@pytest.mark.parametrize(
    ("text", "anchor"),
    [
        (f"😀 A 2021 study found that {CLAIM}.", "2021 study"),
        (f"Researchers have found that {CLAIM} (3, 4).", "4"),
        (f"Researchers have found that {CLAIM}.[3]", "[3]"),
        ("Photo gallery. " * 400 + f"A 2021 study found that {CLAIM}.", "2021 study"),
    ],
    ids=["inline", "marker", "after the stop", "very long"],
)
def test_the_extractor_finds_the_claim_in_raw_text(extractor, text, anchor):
    link = text.index(anchor)
    [found] = extractor.predict([SpanExample(text, (link, link + len(anchor)))])
    assert [text[start:end] for start, end in found.spans] == [CLAIM]


@pytest.mark.models
def test_marks_that_the_encoder_would_join_are_read_apart(extractor):
    tokenizer = extractor.model.tokenizer
    text = 'Trials say "risk fell (by 12%)."'
    words = split_words(SpanExample(text, (0, 6)))
    token_ids, owners = tokenize_words(tokenizer, words)
    assert len(tokenizer.tokenize('%)."')) < 4
    assert [tokenizer.decode(it) for it in token_ids[-5:-1]] == [*'%)."']
    assert sorted(set(owners.values())) == list(range(len(words)))


@pytest.mark.models
def test_the_extractor_finds_no_claim_in_a_notice_of_publication(extractor):
    [found] = extractor.predict([SpanExample("The paper appeared on Monday in a journal.", (4, 9))])
    assert found.spans == ()


@pytest.mark.models
def test_the_verifier_tells_the_right_abstract_from_a_wrong_one_and_from_none(verifier):
    right = ("We followed 900 adults.", "Walking 7,500 steps daily lowered stroke risk by 12%.")
    wrong = ("We sampled 40 alpine lakes.", "Algae bloomed earlier in warm years.")
    examples = [SupportExample(CLAIM, abstract) for abstract in (right, wrong, (), (" ",))]
    found = verifier.predict([*examples, SupportExample("", right)])
    assert [(it.verdict, it.reason) for it in found] == [
        ("supported", None),
        ("unsupported", "unrelated"),
        ("unchecked", "no_abstract"),
        ("unchecked", "no_abstract"),
        ("unchecked", "no_claim"),
    ]
    assert found[0].deciding == 1


@pytest.mark.models
def test_the_extractor_keeps_its_quality_on_public_dev_data(extractor, shared):
    examples = datasets.load("beyond_belief", "spans", "dev", shared / "data")[:100]
    assert evaluate("spans", examples, extractor.predict)["strict_f1"] > 0.7
