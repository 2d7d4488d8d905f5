import pytest

from ml.translation import keeps_meaning


@pytest.mark.parametrize(
    ("paraphrase", "is_kept"),
    [
        ("The lake hasn’t risen 1,5 metres since 1990.", True),
        ("Since 1990 the lake never rose by 1.5 metres.", True),
        ("The lake has risen 1.5 metres since 1990.", False),
        ("The lake has not risen 2.5 metres since 1990.", False),
        ("The lake has not risen much since 1990.", False),
        ("Not 1.5 in 1990.", False),
        ("The lake has not risen 1.5 metres since 1990" + ", the lake" * 9, False),
        ("The lake has not fallen by 1.5 metres since 1990.", False),
        ("The sky is not worth 1.5 trips to the zoo in 1990.", False),
        (" ", False),
    ],
)
def test_a_paraphrase_must_keep_negations_numbers_direction_subject_and_length(paraphrase, is_kept):
    assert keeps_meaning("The lake has not risen by 1.5 metres since 1990.", paraphrase) == is_kept
