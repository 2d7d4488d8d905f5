import pytest
from axe_playwright_python.sync_playwright import Axe

on_laptop_and_phone = pytest.mark.parametrize(
    "screen",
    [
        {"color_scheme": "light", "viewport": {"width": 1280, "height": 800}},
        {"color_scheme": "dark", "viewport": {"width": 375, "height": 800}},
    ],
    ids=["light laptop", "dark phone"],
)


def assert_accessible(page):
    """Axe finds nothing, and the page does not scroll sideways."""
    # Preloading copies imported style sheets into style elements, which the policy refuses.
    options = {"resultTypes": ["violations"], "preload": {"assets": []}}
    violations = Axe().run(page, options=options).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
