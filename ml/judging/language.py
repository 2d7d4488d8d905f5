"""The models read English only."""

from functools import cache
from typing import Any

from ml.judging.records import CitedClaim

# Low, since terse scientific English looks a little like many languages.
LEAST_CHANCE_OF_ENGLISH = 0.003
SAMPLE = 2000


def is_foreign(cited: CitedClaim) -> bool:
    """Whether the news sentence, or all of its evidence, is in another language."""
    texts = (cited.sentence or cited.claim, " ".join(cited.passages))
    chances = (dict(_identifier().rank(text[:SAMPLE]))["en"] for text in texts if text.strip())
    return any(chance < LEAST_CHANCE_OF_ENGLISH for chance in chances)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # It takes a second to load.

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
