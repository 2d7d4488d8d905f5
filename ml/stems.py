"""A rough measure of which words two texts share."""

import re

STEM_LENGTH = 5
FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after all also an and any are as at be been being between both but by can could
        did do does during each for from had has have how however if in into is it its may might
        more most much no not of on one only or other our over s should so some such than that the
        their them there these they this those through to up was we well were what when where which
        while who will with would you your""",
    )
)


def stems(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]+|\d+", text.lower())
    return {word[:STEM_LENGTH] for word in words if word not in FUNCTION_WORDS}
