import io
import re

import docx
import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotations.items.sync import sync_citations
from annotations.review.accepting import accept
from annotations.review.verdicts import rule
from corpus import limits
from corpus.articles import store_article
from corpus.models import Citation, Paper
from corpus.reading import read_article
from tests.support.builders import (
    flagged,
    make_abstract,
    make_article,
    rating_item,
    ratings,
    span_items,
    spans,
    suggest,
)
from tests.support.word import (
    characters_in,
    commented,
    comments_in,
    deleted,
    field,
    inserted,
    link,
    note,
    paragraph,
    parts_of,
    run,
    word_file,
)
from verification.reports.queries import current_verdicts
from verification.reports.word.commenting import Comment, with_comments

GOUT, TEA = "https://doi.org/10.5555/gout", "https://doi.org/10.5555/tea"
DRAFT = word_file(
    paragraph(
        "Coffee lowers nothing. ", commented(0, "Tea helps"), ", ", link(TEA, "Ng"), " says."
    ),
    paragraph(
        *("Coffee ", deleted("ends"), inserted("clearly low"), run("ers the risk", "<w:i/>")),
        *(" of gout, ", link(GOUT, "a study"), " found."),
    ),
    comments=note("comment", 0, "Is this right?"),
)
CLAIMS = ("Tea helps", "Coffee clearly lowers the risk of gout")
SAMS = ("Sam", "Tea helps", ["Is this right?"])
SUPPORTED, UNSUPPORTED = ratings(1, 5, 1), ratings(1, "x", 1)


def checked(project, *contents, draft=DRAFT, name="My draft.docx"):
    """The stored draft, with one of the model's suggestions for each of its claims."""
    article, _ = store_article(project, read_article(draft, name=name), claims="cited")
    abstract, cited = make_abstract(project), Citation.objects.filter(sentence__article=article)
    cited.update(state="resolved", paper=abstract.paper, abstract=abstract)
    sync_citations(cited.values_list("pk", flat=True))
    for item, claim, content in zip(span_items(article), CLAIMS, contents, strict=False):
        suggest(rating_item(suggest(item, spans(item, claim))), content, confidence=0.99)
    return article


@pytest.fixture
def download(project, reviewer, client_of):
    def get(article=None):
        url = reverse("verification:export_report", args=[project.slug, "docx"])
        return client_of(reviewer).get(url, {"article": article.pk} if article else {})

    return get


def test_a_comment_lies_on_the_words_at_fault_and_nothing_else_changes(project, download):
    reply = download(checked(project, SUPPORTED, flagged(UNSUPPORTED, "number_mismatch")))
    assert reply["Content-Disposition"] == 'attachment; filename="my-draft-checked.docx"'
    content = reply.getvalue()
    sams, (author, words, lines) = comments_in(content)
    assert (sams, author, words) == (SAMS, "Factcheck", "lowers")
    assert lines[0].startswith("Factcheck verdict: unsupported. Contradicted by")
    assert "Flagged as number_mismatch." in lines[1]
    assert lines[2] == "Evidence: “Coffee drinkers had a lower risk of gout.” (Abstract)"
    assert lines[3:5] == [f"Source: Coffee and gout {GOUT}", f"Claim: “{CLAIMS[1]}”"]
    assert lines[5].endswith("No person has confirmed it.")
    assert characters_in(content) == characters_in(DRAFT)
    changed = parts_of(content).items() - parts_of(DRAFT).items()
    assert {name for name, _ in changed} == {"word/document.xml", "word/comments.xml"}


def test_a_ruling_gives_its_note_and_its_reviewer_as_text(project, reviewer, download):
    article, hostile = (
        checked(project, SUPPORTED, SUPPORTED),
        '</w:t><w:br/> &amp; ]]> {INCLUDE "a"}',
    )
    verdict = current_verdicts(project).get(claim__text=CLAIMS[1])
    rule(verdict, reviewer, outcome="unrelated", note=hostile)
    Paper.objects.update(title=f"{hostile}\x0b\uffff")
    _, (_, words, lines) = comments_in(download(article).getvalue())
    assert words == CLAIMS[1]
    assert f"Reviewer’s note: {hostile}" in lines
    assert f"Source: {hostile} \ufffd {GOUT}" in lines
    assert lines[-1].startswith(f"Decision: Decided by reviewer {reviewer.username} on")


def test_a_story_with_nothing_in_the_way_comes_back_as_it_was(project, reviewer, download):
    article = checked(project, SUPPORTED, UNSUPPORTED)
    accept(current_verdicts(project).get(claim__text=CLAIMS[1]), reviewer, note="We asked.")
    assert parts_of(download(article).getvalue()) == parts_of(DRAFT)


def test_an_unfinished_check_says_so(project, download):
    _, (_, words, [line]), *waiting = comments_in(download(checked(project)).getvalue())
    assert (words, "has not finished" in line) == ("Coffee lowers nothing.", True)
    assert {words for _, words, _ in waiting} == {"Ng", "a study"}


def test_a_draft_that_comes_back_is_the_same_story_and_gets_no_comment_twice(project, download):
    article = checked(project, UNSUPPORTED, UNSUPPORTED)
    first = download(article).getvalue()
    assert store_article(project, read_article(first, name="again.docx")) == (article, False)
    assert comments_in(download(article).getvalue()) == comments_in(first)


def test_a_comment_that_was_resolved_is_made_again_if_it_still_holds():
    def count(done):
        listed = note("comment", 0, "Wrong: yes").replace("<w:p>", '<w:p w14:paraId="0A">')
        thread = f'<w15:commentEx w15:paraId="0A" w15:done="{done}"/>'
        draft = word_file(
            paragraph(commented(0, "Oats.")), comments=listed, commentsExtended=thread
        )
        again = [Comment(1, (0, 4), [("Wrong:", "yes")])]
        return len(comments_in(with_comments(draft, "", [(1, "Oats.")], again)))

    assert (count(done=0), count(done=1)) == (1, 2)


def test_a_replaced_version_keeps_its_comments(project, download):
    old = checked(project, SUPPORTED, UNSUPPORTED)
    project.verdicts.filter(is_current=True).update(is_current=False, is_final=True)
    old.replaced_by = make_article(project)
    old.save()
    assert [words for _, words, _ in comments_in(download(old).getvalue())] == list(CLAIMS)


def test_a_comment_lies_around_a_field_that_word_would_write_anew():
    draft = word_file(paragraph("It helps ", field("ADDIN ZOTERO_ITEM {}", "(Lee 2030)"), "."))
    on_lee = [Comment(1, (10, 13), [("Wrong:", "yes")])]
    content = with_comments(draft, "", [(1, "It helps (Lee 2030).")], on_lee)
    marks = re.findall(
        rb'RangeStart|RangeEnd|"begin"|"end"', parts_of(content)["word/document.xml"]
    )
    assert marks == [b"RangeStart", b'"begin"', b'"end"', b"RangeEnd"]


def test_an_article_in_another_form_becomes_a_word_file(project, download):
    text = f"# Drinks\n\nTea helps, [Ng]({TEA}) says. <b>A &amp; B.</b>\n\n## More\n\nThe end."
    content = download(checked(project, UNSUPPORTED, draft=text, name="a.md")).getvalue()
    assert read_article(content).sentences == read_article(text).sentences
    assert [words for _, words, _ in comments_in(content)] == ["Tea helps"]
    assert [each.author for each in docx.Document(io.BytesIO(content)).comments] == ["Factcheck"]


def test_several_stories_share_one_file_up_to_a_limit(project, download, monkeypatch):
    assert "No claim matches" in download().text
    checked(project, SUPPORTED, UNSUPPORTED)
    checked(project, UNSUPPORTED, draft=f"Tea helps, [Ng]({TEA}) says.", name="a.md")
    found = comments_in(download().getvalue())
    assert sorted(words for _, words, _ in found) == sorted(CLAIMS)
    monkeypatch.setattr(limits, "MAX_STORIES_IN_WORD", 1)
    assert (download().status_code, "holds up to 1 stories" in download().text) == (400, True)


def test_the_api_and_export_give_the_same_file(project, reviewer, client_of, tmp_path):
    client, upload = client_of(reviewer), io.BytesIO(DRAFT)
    upload.name = "draft.docx"
    sent = client.post(reverse("api:checks-list", args=[project.slug]), {"file": upload})
    article = checked(project, UNSUPPORTED, UNSUPPORTED)
    assert sent.json()["article"]["id"] == article.pk
    url = reverse("api:report-download", args=[project.slug])
    served = client.get(url, {"format": "docx", "article": article.pk}).getvalue()
    output = tmp_path / "out.docx"
    call_command("export", "report", project=project.slug, format="docx", output=output)
    assert comments_in(served) == comments_in(output.read_bytes())
    assert {words for _, words, _ in comments_in(served)} == set(CLAIMS)


@pytest.mark.parametrize(
    ("output", "cause"), [("./draft.docx", "files to be read"), ("no/a.docx", "does not exist")]
)
def test_verify_refuses_an_output_before_it_checks(db, tmp_path, monkeypatch, output, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "draft.docx").write_bytes(DRAFT)
    with pytest.raises(CommandError, match=cause):
        call_command("verify", "draft.docx", "--offline", "--output", output)
    assert (tmp_path / "draft.docx").read_bytes() == DRAFT


def test_every_sample_takes_comments_on_any_words_and_stays_as_it_was(shared):
    files = [it for it in (shared / "samples/word").glob("*/*.docx") if it.name != "empty.docx"]
    assert len(files) > 30
    for file in files:
        before = file.read_bytes()
        sentences = read_article(before).sentences
        wanted = [
            (number, word)
            for number, sentence in enumerate(sentences)
            for word in re.finditer(r"[A-Za-z]{2,}", sentence.text)
            if sentence.kind != "reference"
        ]
        comments = [Comment(number, word.span(), [("On:", word[0])]) for number, word in wanted]
        after = with_comments(before, "", enumerate(each.text for each in sentences), comments)
        assert read_article(after).sentences == sentences, file
        assert characters_in(after) == characters_in(before), file
        old, found = comments_in(before), comments_in(after)
        assert found[: len(old)] == old, file
        # A comment lies around the whole of a text box, a field or a plain control.
        is_boxed = re.search(rb"txbxContent|fld|<w:sdt>", b"".join(parts_of(before).values()))
        for (_, word), (_, words, _) in zip(wanted, found[len(old) :], strict=True):
            assert word[0] in words if is_boxed else word[0] == words, file
