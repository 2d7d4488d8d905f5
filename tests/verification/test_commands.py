import io
import json

import pytest
from django.core.management import CommandError, call_command

from corpus.drafts import PaperDraft
from corpus.library import add_papers
from corpus.models import Project
from factcheck_site.demo import FOLDER as DEMO
from jobs.models import Job
from tests.support.public_data import SMALL_ENCODER
from verification.pipeline.scratch import scratch_project
from verification.registry.versions import active_version

NEAR_A_CUT_OFF = {
    "oat-milk": "population_mismatch",
    "sea-kelp": "not_stated",
    "street-trees": "not_stated",
}


@pytest.fixture
def factcheck(transactional_db, capsys):
    def run(*arguments, lines=None):
        stdin = {} if lines is None else {"stdin": io.BytesIO(lines.encode())}
        call_command(*map(str, arguments), **stdin)
        return capsys.readouterr().out

    return run


@pytest.mark.models
def test_the_demo_shows_each_verdict_and_flag_and_verify_leaves_nothing_behind(factcheck):
    arguments = ["verify", DEMO / "article.md", "--papers", DEMO / "papers.jsonl", "--offline"]
    claims = json.loads(factcheck(*arguments, "--format", "json"))["claims"]
    found = {
        claim["url"].rpartition("/")[2]: (
            claim["verdict"],
            claim["reason"],
            *(flag["kind"] for flag in claim["flags"]),
        )
        for claim in claims
    }
    # These lie near a cut-off, and processors round 8-bit sums differently.
    for name, kind in NEAR_A_CUT_OFF.items():
        verdict, _, *kinds = found.pop(name)
        assert verdict in ("uncertain", "unsupported")
        assert kinds == [kind]
    assert found == {
        "evening-walks": ("supported", None),
        "fernleaf-tea": ("unsupported", "unrelated", "not_stated"),
        "birch-drops": ("unsupported", "contradicted", "says_otherwise"),
        "bedroom-phones": ("uncertain", None, "causal_overstatement"),
        "barley-porridge": ("unsupported", "contradicted", "number_mismatch"),
        "frostberry": ("uncertain", None, "animal_study"),
        "cold-water": ("uncertain", None, "retracted"),
        "gardening": ("uncertain", None, "absolute_risk"),
        "air-purifiers": ("supported", None, "preprint"),
        "winter-issue": ("unchecked", "no_claim"),
    }
    assert not Project.objects.exists()
    assert not Job.objects.exists()


@pytest.mark.models
def test_verify_checks_the_public_sample_article(factcheck, shared):
    linked = shared / "data" / "beyond_belief" / "linked"
    arguments = ["verify", linked / "article.html", "--papers", linked / "papers.jsonl"]
    claims = json.loads(factcheck(*arguments, "--offline", "--format", "json"))["claims"]
    assert len({claim["url"] for claim in claims}) == 22
    assert all(claim["evidence"] or claim["reason"] == "no_claim" for claim in claims)


@pytest.mark.parametrize(
    ("format_name", "begins"), [("text", "Notes"), ("csv", "verdict,"), ("html", "<!doctype")]
)
def test_verify_says_when_there_are_no_links(
    transactional_db, capsys, tmp_path, format_name, begins
):
    (tmp_path / "story.md").write_text("# Notes\n\nNothing here cites anything.")
    call_command("verify", tmp_path / "story.md", "--format", format_name)
    printed = capsys.readouterr()
    assert printed.out.startswith(begins)
    assert "no links to research" in printed.err


@pytest.mark.models
def test_verify_checks_a_link_that_only_the_projects_library_knows(factcheck, project, tmp_path):
    url = "https://journal.example/oats"
    add_papers(project, [PaperDraft(url=url, title="Oats and cramp")])
    (story := tmp_path / "story.md").write_text(f"# Oats\n\n[Oats]({url}) ease cramp in runners.")

    def cited(*options):
        printed = factcheck("verify", story, "--offline", "--format", "json", *options)
        return [claim["url"] for claim in json.loads(printed)["claims"]]

    assert (cited(), cited("--project", project.name)) == ([], [url])


def test_verify_takes_both_of_the_projects_thresholds(project):
    project.detection_threshold, project.review_threshold = 0.7, 0.97
    with scratch_project(project) as scratch:
        scratch.refresh_from_db()
        assert (scratch.detection_threshold, scratch.review_threshold) == (0.7, 0.97)


@pytest.mark.models
def test_predict_answers_each_line_in_order(factcheck):
    text = "😀 A trial found that oats lower blood pressure."
    [spans] = factcheck("predict", "spans", lines=json.dumps({"text": text, "link": [2, 9]})).split(
        "\n"
    )[:-1]
    assert [text[start:end] for start, end in json.loads(spans)["spans"]] == [
        "oats lower blood pressure"
    ]

    claim = "Oats lower blood pressure"
    rows = [{"claim": claim, "abstract": [one]} for one in (f"{claim}.", "Comets are icy.")]
    printed = factcheck(
        "predict", "support", lines="\ufeff" + "\r\n\r\n".join(map(json.dumps, rows))
    )
    verdicts = [json.loads(line)["verdict"] for line in printed.splitlines()]
    assert verdicts == ["supported", "unsupported"]


@pytest.mark.models
def test_predict_support_sees_a_reversed_finding_and_the_papers_record(factcheck):
    claim = "Drinking coffee raises the risk of gout"
    agrees = ["We randomised 400 adults.", f"{claim}."]
    rows = [
        {"claim": claim, "abstract": ["Drinking coffee lowers the risk of gout."]},
        {"claim": claim, "abstract": ["Coffee had no effect on the risk of gout."]},
        {"claim": claim, "abstract": agrees, "paper": {"retracted": True}},
    ]
    printed = factcheck("predict", "support", lines="\n".join(map(json.dumps, rows)))
    reversed_, null, retracted = map(json.loads, printed.splitlines())
    assert reversed_["reason"] == null["reason"] == "contradicted"
    assert (retracted["verdict"], retracted["flags"][0]["kind"]) == ("uncertain", "retracted")


@pytest.mark.models
def test_predict_detects_claims_and_gives_stances(factcheck):
    texts = ["Sea levels have risen by 20 centimetres since 1900.", "Thank you for reading!"]
    printed = factcheck(
        "predict", "checkworthy", lines="\n".join(json.dumps({"text": it}) for it in texts)
    )
    assert [json.loads(line)["score"] > 0.9 for line in printed.splitlines()] == [True, False]

    evidence = ["Sea levels have been rising for a century.", "Bread needs yeast."]
    rows = [{"claim": f"The sea is {it}.", "evidence": evidence} for it in ("rising", "not rising")]
    printed = factcheck("predict", "stance", lines="\n".join(map(json.dumps, rows)))
    assert [(it["labels"], it["label"]) for it in map(json.loads, printed.splitlines())] == [
        (["SUPPORTS", "NOT_ENOUGH_INFO"], "SUPPORTS"),
        (["REFUTES", "NOT_ENOUGH_INFO"], "REFUTES"),
    ]


@pytest.mark.parametrize(
    ("task", "line", "message"),
    [
        ("spans", "{oops", "Line 2 is not JSON"),
        ("spans", '{"link": [0, 1]}', "Line 2: “text” is missing"),
        ("spans", '{"text": "Oats", "link": [2, 9]}', "within the text's 4 characters"),
        ("support", '{"claim": "Oats", "abstract": [1]}', "Line 2: “abstract” must be"),
        ("support", '{"claim": "Oats", "abstract": [], "paper": 7}', "“paper” must be an object"),
        ("stance", '{"claim": "Oats", "evidence": "Yes."}', "“evidence” must be a list"),
        ("checkworthy", '{"claim": "Oats"}', "“text” is missing"),
    ],
)
def test_predict_names_a_bad_line(factcheck, task, line, message):
    with pytest.raises(CommandError, match=message):
        factcheck("predict", task, lines=f"\n{line}\n")


def test_an_unknown_model_lists_the_known_ones(factcheck):
    with pytest.raises(CommandError, match="one of: starter"):
        factcheck("predict", "spans", "--model", "best", lines="")


def test_evaluate_reproduces_the_papers_bert_row(factcheck, shared, settings, tmp_path):
    settings.DATASETS_DIR = tmp_path
    factcheck("fetch_dataset", "beyond_belief", "--from", shared / "data")
    scores = tmp_path / "beyond_belief" / "support" / "example_output.txt"
    figures = json.loads(
        factcheck("evaluate", "support", "--dataset", "beyond_belief", "--scores", scores)
    )
    assert [round(figures[name], 3) for name in ("mse", "pearson", "accuracy")] == [
        0.865,
        0.506,
        0.622,
    ]


@pytest.mark.models
def test_a_model_trained_on_the_command_line_can_be_evaluated(
    factcheck, public_data, tmp_path, monkeypatch
):
    # The card's figure is in full precision. Whether 8-bit weights pass depends on the processor.
    monkeypatch.setattr("ml.int8.agreement.MAX_CHANGED_SHARE", 0)
    data = ["--dataset", "beyond_belief"]
    small = ["--encoder", SMALL_ENCODER, "--epochs", 1, "--set", "batch_size=8"]
    card = json.loads(factcheck("train", "support", *data, *small, "--output", tmp_path / "model"))
    assert card["recipe"]["batch_size"] == 8
    assert active_version("support").is_starter
    for model in (card["version"], tmp_path / "model"):
        printed = factcheck("evaluate", "support", *data, "--split", "dev", "--model", model)
        assert json.loads(printed)["mse"] == pytest.approx(card["dev_metrics"]["mse"], abs=1e-4)


def test_export_writes_what_import_file_read(factcheck, tmp_path):
    rows = tmp_path / "rows.csv"
    rows.write_text("text,url,anchor\nOats ease cramp.,https://doi.org/10.5555/oats,ease\n")
    factcheck("import_file", rows, "--project", "Oats")
    export = ["--project", "Oats", "--format"]
    assert json.loads(factcheck("export", "sentences", *export, "jsonl")) == {
        "text": "Oats ease cramp.",
        "citations": [{"start": 5, "end": 9, "url": "https://doi.org/10.5555/oats"}],
    }
    [claim] = json.loads(factcheck("export", "report", *export, "json"))["claims"]
    assert (claim["verdict"], claim["reason"]) == ("unchecked", "pending")
    factcheck("export", "report", *export, "csv", "--verdict", "decided", "--output", rows)
    assert len(rows.read_text().splitlines()) == 1
    with pytest.raises(CommandError, match="The formats for report are"):
        factcheck("export", "report", *export, "brat")
