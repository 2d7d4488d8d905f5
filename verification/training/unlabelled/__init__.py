"""Claims with evidence, and their paraphrases, for UDA (Wang, Chillrud and McKeown 2021)."""

from verification.training.unlabelled.contents import paraphrased_pairs

__all__ = ["paraphrased_pairs"]
