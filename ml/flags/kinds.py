RETRACTED = "retracted"
CAUSAL_OVERSTATEMENT = "causal_overstatement"
ANIMAL_STUDY = "animal_study"
NUMBER_MISMATCH = "number_mismatch"
PREPRINT = "preprint"
# A claim with one of these is never `supported` on a model's word alone.
BLOCKING = frozenset({RETRACTED, CAUSAL_OVERSTATEMENT, ANIMAL_STUDY, NUMBER_MISMATCH})
