RETRACTED = "retracted"
DOUBTFUL_REFERENCE = "doubtful_reference"
CAUSAL_OVERSTATEMENT = "causal_overstatement"
ANIMAL_STUDY = "animal_study"
POPULATION_MISMATCH = "population_mismatch"
NUMBER_MISMATCH = "number_mismatch"
ABSOLUTE_RISK = "absolute_risk"
DESIGN_MISMATCH = "design_mismatch"
OVERSTATED = "overstated"
OTHERS_WORK = "others_work"
PARTLY_READ = "partly_read"
PREPRINT = "preprint"
# A judge's own reasons, when it does not call a claim `supported`.
SAYS_OTHERWISE = "says_otherwise"
NOT_STATED = "not_stated"
EXPLANATIONS = frozenset({SAYS_OTHERWISE, NOT_STATED})
# A claim with one of these is never `supported` on a model's word alone.
BLOCKING = frozenset(
    {
        RETRACTED,
        DOUBTFUL_REFERENCE,
        CAUSAL_OVERSTATEMENT,
        ANIMAL_STUDY,
        POPULATION_MISMATCH,
        NUMBER_MISMATCH,
        ABSOLUTE_RISK,
        DESIGN_MISMATCH,
        OVERSTATED,
        OTHERS_WORK,
        PARTLY_READ,
    }
)
