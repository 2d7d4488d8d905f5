"""The research domains that a new installation starts with. Admins edit the list afterwards."""

from typing import Any

from django.db import connections, transaction

from corpus.models import OfferedDomain, ResearchDomain

DEFAULT_DOMAINS = """
    aacrjournals.org academic.oup.com acpjournals.org ahajournals.org ajconline.org ajog.org
    ajpmonline.org amjmed.com annals.org annualreviews.org aacnjournals.org arxiv.org
    ashpublications.org ascopubs.org atsjournals.org biomedcentral.com biorxiv.org bioone.org
    bmj.com cambridge.org cell.com chemrxiv.org cmaj.ca cochranelibrary.com copernicus.org
    degruyter.com diabetesjournals.org dl.acm.org dovepress.com ehp.niehs.nih.gov elifesciences.org
    embopress.org emerald.com eneuro.org ersjournals.com essopenarchive.org europepmc.org
    f1000research.com frontiersin.org gastrojournal.org healthaffairs.org hindawi.com
    ieeexplore.ieee.org ingentaconnect.com iopscience.iop.org jacc.org jacionline.org
    jamanetwork.com jandonline.org jbc.org jci.org jcsm.aasm.org jmir.org jneurosci.org
    journals.ametsoc.org journals.aps.org journals.asm.org journals.biologists.com
    journals.humankinetics.com journals.lww.com journals.physiology.org journals.sagepub.com
    journals.uchicago.edu jpeds.com jstage.jst.go.jp jstor.org karger.com liebertpub.com
    link.springer.com linkinghub.elsevier.com mayoclinicproceedings.org mdpi.com medrxiv.org
    muse.jhu.edu nature.com nber.org nejm.org neurology.org ajcn.nutrition.org jn.nutrition.org
    advances.nutrition.org onlinelibrary.wiley.com osf.io oxfordjournals.org papers.ssrn.com
    pediatrics.aappublications.org peerj.com plos.org plosone.org pnas.org psyarxiv.com
    psychiatryonline.org psycnet.apa.org publications.aap.org pubs.acs.org pubs.aip.org
    pubs.rsc.org pubs.rsna.org researchgate.net researchsquare.com royalsocietypublishing.org
    rupress.org scielo.br science.org sciencedirect.com sciencemag.org semanticscholar.org
    springerlink.com springeropen.com tandfonline.com thelancet.com thieme-connect.com zenodo.org
""".split()  # noqa: SIM905


def research_domains() -> frozenset[str]:
    return frozenset(ResearchDomain.objects.values_list("name", flat=True))


def seed_domains(using: str = "default", **_: Any) -> None:
    """After each migration, add the defaults never offered before: a removed one stays removed."""
    if OfferedDomain._meta.db_table not in connections[using].introspection.table_names():
        return
    with transaction.atomic(using):
        offered = OfferedDomain.objects.using(using).values_list("name", flat=True)
        names = sorted(set(DEFAULT_DOMAINS) - set(offered))
        OfferedDomain.objects.using(using).bulk_create(
            [OfferedDomain(name=name) for name in names], ignore_conflicts=True
        )
        ResearchDomain.objects.using(using).bulk_create(
            [ResearchDomain(name=name) for name in names], ignore_conflicts=True
        )
