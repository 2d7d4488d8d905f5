import pytest

from corpus.articles import store_article
from corpus.drafts import PaperDraft
from corpus.library import add_papers, paste_abstract
from corpus.models import Abstract, Citation, Paper, Passage
from corpus.papers import save_papers
from corpus.projects import create_project
from corpus.reading import abstract_passages, read_article
from corpus.resolution import resolve_citations
from jobs.errors import UserError
from jobs.models import Job

BY_PMID, ON_SITE = "https://pubmed.gov/11", "https://lab.example/tea"


def paper(text="Tea helps.", **fields):
    return PaperDraft(passages=abstract_passages(text), **fields)


def states():
    return list(Citation.objects.values_list("state", flat=True))


def test_a_library_hit_is_resolved_on_arrival_with_no_look_up(project):
    add_papers(project, [paper(url="http://www.lab.example/tea/"), paper(pmid="PMID: 11")])
    store_article(project, read_article(f"Tea [helps]({ON_SITE}) [a lot]({BY_PMID})."))
    assert states() == ["resolved", "resolved"]
    assert not Job.objects.filter(kind__startswith="corpus.").exists()


def test_papers_added_later_reach_waiting_citations_and_other_links(project, announced):
    store_article(project, read_article(f"Tea [helps]({ON_SITE}) [a lot]({BY_PMID})."))
    announced.clear()
    add_papers(project, [paper(url=ON_SITE), paper(pmid="11")])
    assert states() == ["resolved", "resolved"]
    assert {pk for ids in announced for pk in ids} == {each.pk for each in Citation.objects.all()}


def test_a_paper_added_by_doi_reaches_a_link_known_by_its_pmid(project, cite):
    save_papers(None, [PaperDraft(pmid="11", doi="10.1000/tea")])
    cite(BY_PMID)
    add_papers(project, [paper(doi="https://doi.org/10.1000/TEA")])
    assert states() == ["resolved"]


def test_a_library_belongs_to_its_project_alone(project, cite):
    add_papers(create_project("Another desk"), [paper(pmid="11")])
    resolve_citations(cite(BY_PMID))
    assert states() == ["offline"]


def test_adding_the_same_papers_again_adds_nothing(project):
    drafts = [paper(pmid="11"), paper(url=BY_PMID, doi="10.1000/tea"), paper("No id.", title="X")]
    first = add_papers(project, drafts)
    assert add_papers(project, drafts) == first
    assert (first[0], Paper.objects.count(), Abstract.objects.count()) == (first[1], 2, 2)


def test_a_changed_abstract_is_a_new_version_that_citations_follow(project, cite):
    add_papers(project, [paper(pmid="11")])
    [citation] = cite(BY_PMID)
    add_papers(project, [paper("Tea harms.", pmid="11")])
    assert Citation.objects.get().abstract.passages.get().text == "Tea harms."
    assert citation.abstract.passages.get().text == "Tea helps."


def test_many_papers_take_few_queries(project, django_assert_max_num_queries):
    with django_assert_max_num_queries(30):
        add_papers(project, [paper(pmid=str(number)) for number in range(1, 201)])
    assert Passage.objects.count() == 200


def test_a_pasted_abstract_serves_the_projects_other_citations_and_keeps_the_notice(project, cite):
    save_papers(None, [PaperDraft(pmid="11", doi="10.1000/tea", notice="retracted")])
    first, _ = cite(BY_PMID, "https://doi.org/10.1000/tea")
    cite(BY_PMID, into=create_project("Another desk"))
    paste_abstract(first, "Results: Tea\0 helps\ud800. It is cheap.")
    assert states() == ["resolved", "resolved", "pending"]
    assert (first.paper.project, first.paper.notice) == (project, "retracted")


def test_an_empty_paste_is_refused(cite):
    with pytest.raises(UserError, match="empty"):
        paste_abstract(cite(BY_PMID)[0], " \n")


def test_deleting_a_project_takes_its_library_and_leaves_shared_papers(project, cite):
    [shared] = save_papers(None, [paper(pmid="11")])
    add_papers(project, [paper(url=ON_SITE)])
    cite(BY_PMID, ON_SITE)
    project.delete()
    assert list(Paper.objects.all()) == [shared]


@pytest.mark.parametrize(
    "text",
    [
        "https://pubmed.gov/11",
        " www.lab.example/tea?x=1\n",
        "lab.example/tea",
        "doi: 10.1000/tea",
        "PMID: 11 PMC12",
    ],
)
def test_an_address_is_no_abstract(cite, text):
    [citation] = cite(BY_PMID)
    with pytest.raises(UserError, match="not an abstract"):
        paste_abstract(citation, text)
    paste_abstract(citation, f"Tea helps. {text}")
    assert Abstract.objects.get().passages.first().text.startswith("Tea helps.")
