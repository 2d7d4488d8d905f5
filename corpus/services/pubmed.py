"""PubMed, through NCBI's E-utilities."""

import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring, iterparse
from django.conf import settings

from corpus.bulk import batches
from corpus.drafts import PaperDraft
from corpus.http import BadReplyError
from corpus.links import clean_ids, id_keys
from corpus.models import Paper
from corpus.papers import gravest_notice
from corpus.reading.abstracts import section_passages
from corpus.services.base import Service, author_name, load_json, species_among, year_in
from corpus.text import one_line, superscript
from jobs.errors import UserError

# Publication types are matched by code, because their names have changed.
_RETRACTED_TYPE, _PREPRINT_TYPE = "D016441", "D000076942"
_NOTICES = {
    "RetractionIn": Paper.Notice.RETRACTED,
    "RetractedandRepublishedIn": Paper.Notice.RETRACTED,
    "ExpressionOfConcernIn": Paper.Notice.CONCERN,
    "ErratumIn": Paper.Notice.CORRECTED,
    "CorrectedandRepublishedIn": Paper.Notice.CORRECTED,
}
_SEARCH_TERMS = {"doi": '"{}"[doi]', "pmcid": "{}", "book": "{}"}
_SEARCHES_AT_ONCE = 25
_MATHML = "{http://www.w3.org/1998/Math/MathML}"


class PubMed(Service):
    name = "PubMed"
    schemes = ("pmid", "doi", "pmcid", "book")
    batch_size = 100
    key_variable = "FACTCHECK_NCBI_API_KEY"

    @property
    def base_url(self) -> str:
        return str(settings.PUBMED_URL)

    @property
    def per_second(self) -> float:
        return 9 if settings.NCBI_API_KEY else 2.7

    @property
    def credentials(self) -> dict[str, str]:
        contact = {"tool": "factcheck", "email": settings.CONTACT_EMAIL}
        return contact | {"api_key": settings.NCBI_API_KEY}

    def fetch(self, scheme: str, values: Sequence[str]) -> list[PaperDraft]:
        pmids = values if scheme == "pmid" else list(self._search(scheme, values))
        return [
            draft
            for batch in batches(pmids, self.batch_size)
            for draft in self.get(
                "efetch.fcgi",
                parse_records,
                {"db": "pubmed", "id": ",".join(batch), "retmode": "xml"},
            )
        ]

    def _search(self, scheme: str, values: Sequence[str]) -> Iterator[str]:
        for batch in batches(values, _SEARCHES_AT_ONCE):
            terms = (_SEARCH_TERMS[scheme].format(value.replace('"', " ")) for value in batch)
            query = {"db": "pubmed", "term": " OR ".join(terms), "retmode": "json"}
            yield from self.get("esearch.fcgi", parse_search, query | {"retmax": "100"})


def parse_pubmed_xml(data: bytes | str) -> list[PaperDraft]:
    """The papers in a PubMed XML file that a user brings."""
    try:
        return parse_records(data.encode() if isinstance(data, str) else data)
    except BadReplyError as error:
        raise UserError(
            f"This is not whole PubMed XML ({error.__cause__ or 'it has no PubmedArticleSet'}). "
            "Download the file again."
        ) from error


def parse_records(body: bytes) -> list[PaperDraft]:
    drafts, last = [], None
    try:
        for _, last in iterparse(BytesIO(body.lstrip())):
            if last.tag in ("PubmedArticle", "PubmedBookArticle"):
                drafts.append(_draft(last))
                last.clear()
    except (ParseError, ValueError, LookupError, RecursionError) as error:
        raise BadReplyError("a reply that is not XML") from error
    if not drafts and (last is None or last.tag != "PubmedArticleSet" or last.findall("ERROR")):
        raise BadReplyError("an error in place of an answer")
    return drafts


def parse_search(body: bytes) -> list[str]:
    """The PMIDs that a search found. A failed search must not pass for one with no hits."""
    if body.lstrip().startswith(b"<"):
        try:
            root = fromstring(body)
        except (ParseError, ValueError) as error:
            raise BadReplyError("a reply that is not XML") from error
        failed = root.find("ERROR") is not None or root.find("IdList") is None
        found = [element.text for element in root.iterfind("IdList/Id")]
    else:
        result = load_json(body)["esearchresult"]
        failed, found = "ERROR" in result or "idlist" not in result, result.get("idlist")
    if failed:
        raise BadReplyError("an error in place of an answer")
    return [str(pmid) for pmid in found if str(pmid).isdigit()]


def _draft(record: Element) -> PaperDraft:
    def first(*paths: str) -> str:
        return next((text for path in paths if (text := _text(record.find(path)))), "")

    # The paths are exact, since the reference list holds other papers' identifiers.
    def article_id(kind: str) -> str:
        return first(f"*/ArticleIdList/ArticleId[@IdType='{kind}']")

    ids = clean_ids(
        {
            "pmid": first("*/PMID"),
            "doi": article_id("doi") or first("*/Article/ELocationID[@EIdType='doi']"),
            "pmcid": article_id("pmc"),
        }
    )
    others = clean_ids({"pii": article_id("pii"), "book": article_id("bookaccession")})
    types = [*record.iterfind("*/Article/*/PublicationType"), *record.iterfind("*/PublicationType")]
    codes = {each.get("UI") for each in types}
    notices = [
        _NOTICES.get(each.get("RefType", ""), "") for each in record.iter("CommentsCorrections")
    ]
    if _RETRACTED_TYPE in codes:
        notices.append(Paper.Notice.RETRACTED)
    sections = (
        record.findall("*/Article/Abstract/AbstractText")
        or record.findall("BookDocument/Abstract/AbstractText")
        or record.findall("*/OtherAbstract[@Language='eng']/AbstractText")
    )
    published = ("*/Article/Journal/JournalIssue/PubDate/*", "*/Book/PubDate/Year")
    return PaperDraft(
        title=first("*/Article/ArticleTitle", "*/ArticleTitle", "*/Book/BookTitle"),
        passages=section_passages((each.get("Label", ""), _text(each)) for each in sections),
        pmid=ids.get("pmid", ""),
        doi=ids.get("doi", ""),
        pmcid=ids.get("pmcid", ""),
        journal=first("*/Article/Journal/Title", "*/Book/BookTitle"),
        year=year_in(first(*published)),
        publication_types=tuple(map(_text, types)),
        species=species_among(map(_text, record.iter("DescriptorName"))),
        notice=gravest_notice(notices),
        is_preprint=_PREPRINT_TYPE in codes,
        authors=tuple(
            author_name(each.findtext("LastName"), each.findtext("ForeName"))
            or _text(each.find("CollectiveName"))
            for each in record.findall("*/Article/AuthorList/Author")
            or record.findall("BookDocument/AuthorList/Author")
        ),
        source="pubmed",
        aliases=tuple(id_keys(others)),
    )


def _text(element: Element | None) -> str:
    return "" if element is None else one_line(_flattened(element))


def _flattened(element: Element) -> str:
    if element.tag.startswith(_MATHML):
        return _formula(element)
    text = (element.text or "") + "".join(_flattened(each) + (each.tail or "") for each in element)
    if element.tag != "sup":
        return text
    return re.sub(r"\S(.*\S)?", lambda raised: superscript(raised[0]), text)


def _formula(element: Element) -> str:
    """MathML on one line. The space between its elements is only layout."""
    kind, parts = element.tag.removeprefix(_MATHML), [_formula(each) for each in element]
    if kind in ("msup", "msubsup") and parts:
        return "".join(parts[:-1]) + superscript(parts[-1])
    if kind in ("mspace", "annotation"):
        return " " if kind == "mspace" else ""
    return (element.text or "").strip() + ("/" if kind == "mfrac" else "").join(parts)
