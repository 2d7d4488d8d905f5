"""The research domains that a new installation starts with. Admins edit the list afterwards."""

DEFAULT_DOMAINS = frozenset(
    """
    aacnjournals.org aacrjournals.org aappublications.org academic.oup.com aclanthology.org
    acpjournals.org advances.nutrition.org aeaweb.org aging-us.com ahajournals.org
    ajcn.nutrition.org ajcn.org ajconline.org ajnr.org ajog.org ajph.aphapublications.org
    ajpmonline.org ajronline.org ajtmh.org amjmed.com annals.org annfammed.org annualreviews.org
    arxiv.org ascopubs.org ashpublications.org atsjournals.org benthamscience.com biomedcentral.com
    bioone.org biorxiv.org bjgp.org bloodjournal.org bmj.com brill.com cambridge.org
    cdnsciencepub.com cell.com cfp.ca chemrxiv.org cjasn.asnjournals.org cmaj.ca cochranelibrary.com
    content.iospress.com copernicus.org cshlp.org cureus.com degruyter.com degruyterbrill.com
    diabetesjournals.org direct.mit.edu dl.acm.org dovepress.com eartharxiv.org ehp.niehs.nih.gov
    elifesciences.org embopress.org emerald.com endojournals.org eneuro.org eric.ed.gov
    ersjournals.com essopenarchive.org eurekaselect.com europepmc.org eurosurveillance.org
    f1000research.com fasebj.org frontiersin.org gastrojournal.org haematologica.org
    healthaffairs.org hindawi.com ideas.repec.org ieeexplore.ieee.org iiarjournals.org
    informahealthcare.com ingentaconnect.com int-res.com interscience.wiley.com iopscience.iop.org
    iovs.arvojournals.org jabfm.org jacc.org jacionline.org jamanetwork.com jandonline.org
    jasn.asnjournals.org jbc.org jci.org jcsm.aasm.org jimmunol.org jlr.org jmir.org
    jn.nutrition.org jneurosci.org jospt.org journals.aai.org journals.ametsoc.org journals.aom.org
    journals.aps.org journals.asm.org journals.biologists.com journals.healio.com
    journals.humankinetics.com journals.iucr.org journals.lww.com journals.physiology.org
    journals.sagepub.com journals.uchicago.edu jov.arvojournals.org jpeds.com jrheum.org
    jstage.jst.go.jp jstor.org karger.com liebertpub.com link.springer.com linkinghub.elsevier.com
    mayoclinicproceedings.org mdpi.com medrxiv.org medscimonit.com microbiologyresearch.org
    mja.com.au muse.jhu.edu nap.nationalacademies.org nature.com nber.org nejm.org neurology.org
    oncotarget.com online.ucpress.edu onlinelibrary.wiley.com openreview.net opg.optica.org osf.io
    oxfordjournals.org peerj.com plos.org plosone.org pnas.org portlandpress.com preprints.org
    psyarxiv.com psychiatryonline.org psycnet.apa.org publications.aap.org publish.csiro.au
    pubs.acs.org pubs.aip.org pubs.asahq.org pubs.asha.org pubs.geoscienceworld.org pubs.rsc.org
    pubs.rsna.org pubsonline.informs.org rcpjournals.org researchgate.net researchsquare.com
    royalsocietypublishing.org rupress.org scielo.br scielo.org science.org sciencedirect.com
    sciencemag.org scirp.org semanticscholar.org spandidos-publications.com springerlink.com
    springeropen.com ssrn.com tandfonline.com thejns.org thelancet.com thieme-connect.com
    thieme-connect.de ui.adsabs.harvard.edu zenodo.org
    """.split()  # noqa: SIM905
)
