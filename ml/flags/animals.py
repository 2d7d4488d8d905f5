"""A study of animals or cells, reported as if it were about people."""

import re

from ml import lexicon
from ml.flags.kinds import ANIMAL_STUDY
from ml.flags.publication import study_type
from ml.judging.records import CitedClaim, Flag
from ml.lexicon import PEOPLE, words

LAB_ANIMALS = words(lexicon.LAB_ANIMALS)
INDEXED_ANIMALS = words(
    r"animals? | swine | cattle | cats | horses | goats | chickens | mus | rattus"
)
LAB_CELLS = words(
    r"""in[ -]vitro(?!\ fertili) | cell[ -](?:lines?|cultures?) | cultured\ (?:[\w-]+\ ){0,3}
    (?:cells|neurons|\w+(?:cytes|blasts)) | (?:cells|neurons)\ (?:were\ )?(?:cultured|incubated)
    | cells\ were\ (?:treated|exposed|transfected) | organoids? | petri\ dish(?:es)?
    | (?-i:HeLa|HEK-?293T?|MCF-?7|HepG2|A549|Caco-2|SH-SY5Y|Vero)"""
)
NAMES_PEOPLE = words(PEOPLE)
STUDIES_PEOPLE = words(
    rf"""(?:\d+|\w+ty|\w+teen|ten|twelve)\ (?:[\w-]+\ ){{0,3}}(?:{PEOPLE}) | participants
    | volunteers | respondents | questionnaires? | (?:human|healthy)\ subjects
    | (?:{PEOPLE})\ (?:\w+\ ){{0,4}}(?:were|who)\ (?:random\w+|enrolled|recruited|followed)
    | (?:{PEOPLE})\ and\ (?:in\ )?(?:mice|rats|rodents|animals?|mouse)
    | (?:mice|rats|rodents|animals?|models?|mouse)\ and\ (?:in\ )?(?:{PEOPLE}|human\ stud\w+)
    | (?:{PEOPLE})\ with\ (?:[\w-]+\ ){{1,3}}(?:treated|given|receiving)
    | human\ and\ animal | (?:epidemiologic(?:al)?|cohort|clinical|human)\ (?:studies|evidence|data)
    """
)
# A sentence about other people's work, or about what the result could lead to.
ASIDE = words(
    r"""previous(?:ly)? | prior\ (?:stud|work|research)\w* | earlier\ (?:stud|work|research)\w*
    | ha(?:s|ve)\ (?:been\ )?(?:shown|reported|suggested|linked) | unknown | unclear | may | might
    | could | warrant\w* | needed | future | further\ (?:stud|research|work)\w*"""
)
# Where these stand beside people, the people are the hope and not the subjects.
OUTLOOK = words(r"suggests? | implications? | potential | promis\w+ | relevan\w+ | translat\w+")
SAYS_SO = words(
    r"""animals? | mammal\w* | primates? | pets? | dogs? | cats? | canines? | pigs? | swine | cows?
    | cattle | livestock | horses? | birds? | chickens | fl(?:y|ies) | \w*worms? | insects? | yeast
    | nematodes? | vertebrates? | species | wildlife | pups | lab(?:oratory)? | pre-?clinical
    | test[ -]tubes? | in\ a\ dish | in\ vivo | cultured? | (?:in|of)\ fish(?!\ oil)"""
)
# A paper on wildlife is about animals too, and nobody takes the claim to be about people.
NATURE = words(
    r"""\w*bees? | pollinators? | butterfl\w+ | moths? | mosquito\w* | ticks? | ants? | beetles?
    | spiders? | corals? | reefs? | \w*fish(?:es|eries)?(?!\ oil) | salmon | sharks? | whales?
    | seals? | dolphins? | octopus\w* | \w*plankton | frogs? | amphibians? | reptiles? | turtles?
    | snakes? | lizards? | \w+birds? | penguins? | crows? | parrots? | bats? | bears? | wol(?:f|ves)
    | fox(?:es)? | deer | elephants? | lions? | tigers? | apes? | chimp\w* | gorillas? | goats?
    | dinosaurs? | predators? | habitats? | ecosystems? | biodiversity | extinct\w* | oceans?
    | marine | forests?"""
)
MOLECULAR = words(
    r"""cells?(?!\ phones?) | cellular | \w+(?:cytes?|blasts?|phages?|phils?) | neurons? | axons?
    | \w*synap\w+ | microglia\w* | mitochondri\w+ | \w+osomes? | chromatin | histones? | nucle[iu]s?
    | \w*(?-i:[RD]NAs?) | genes? | alleles? | mutants? | mutations? | proteins | peptides?
    | enzymes? | molecul\w+ | receptors? | ligands? | \w+(?:kin|er|yl|id|at)ases? | kinases?
    | \w+kines? | expression | \w*transcription\w* | signal(?:l?ing) | pathways? | \w*phosphoryl\w+
    | bind(?:s|ing) | \w*methylat\w+ | apoptotic | autophag\w+ | differentiation | knock(?:out|down)
    | deletion | neurotransmi\w+ | glial? | interneurons? | \w+ptosis | homeostasis | eukaryot\w+
    | codons? | (?-i:(?!COVID|PM\d|CO2|H\dN\d|SARS|Covid|Omega)(?:[A-Z][A-Za-z]+|p)-?\d\w*)"""
)
# With one of these, a claim about a gene or a cell is read as news for patients after all.
PROMISE = words(
    rf"""{PEOPLE} | your? | cures? | treats? | reverses? | therapy | lifespan | longevity
    | live\ longer"""
)
STUDIES_OF_PEOPLE = ("randomised trial", "clinical trial", "observational study", "case report")


def animal_study(cited: CitedClaim) -> Flag | None:
    news = f"{cited.sentence} {cited.claim}"
    if any(pattern.search(news) for pattern in (LAB_ANIMALS, LAB_CELLS, SAYS_SO, NATURE)):
        return None
    if MOLECULAR.search(cited.claim) and not PROMISE.search(cited.claim):
        return None
    found = _in_text(cited) or _in_record(cited)
    if found is None:
        return None
    subject, quoted = found
    detail = f"The paper is about {subject}, and the news sentence does not say so."
    return Flag(ANIMAL_STUDY, detail, cited.claim, quoted)


def _in_record(cited: CitedClaim) -> tuple[str, str] | None:
    species = cited.paper.species
    animals = [name for name in species if LAB_ANIMALS.search(name) or INDEXED_ANIMALS.match(name)]
    if not animals or re.search(r"\bhumans?\b|homo sapiens", " ".join(species), re.IGNORECASE):
        return None
    return "animals", ", ".join(animals)


def _in_text(cited: CitedClaim) -> tuple[str, str] | None:
    """What the paper's own work was done on, and the sentence that says so."""
    title = cited.paper.title
    own = [
        text
        for text, role in zip(cited.passages, cited.roles, strict=True)
        if role.is_own_work and not ASIDE.search(text)
    ]
    if study_type(cited.paper) in STUDIES_OF_PEOPLE or any(
        map(STUDIES_PEOPLE.search, [title, *own])
    ):
        return None
    in_lab = [text for text in (title, *own) if LAB_ANIMALS.search(text) or LAB_CELLS.search(text)]
    # An abstract opens on the disease that people have, whatever it goes on to study.
    opening = cited.passages[:1]
    in_people = [
        text
        for text in own
        if NAMES_PEOPLE.search(text)
        and not OUTLOOK.search(text)
        and text not in (*in_lab, *opening)
    ]
    if len(in_lab) <= len(in_people):
        return None
    in_animals = next(filter(LAB_ANIMALS.search, in_lab), None)
    return ("animals", in_animals) if in_animals else ("cells in a laboratory", in_lab[0])
