import re
from pathlib import Path
from pkgutil import resolve_name

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def html_of(page):
    return MarkdownIt("commonmark").enable("table").render(page.read_text())


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"<h\d>(.*)</h\d>", html_of(page))
    return {re.sub(r"<.*?>|&\w+;|[^\w -]", "", it).lower().replace(" ", "-") for it in headings}


def relative_links(page):
    for link in re.findall(r'<(?:a href|img src)="(?!\w+:)([^"]*)"', html_of(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    anchors = {page: anchors_of(page) for page in PAGES}
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in relative_links(page)
        if not target.exists() or (anchor and anchor not in anchors.get(target, ()))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) - {target for target, _ in relative_links(PAGES[0])} == set()


def test_every_setting_is_documented():
    variable = re.compile(r"FACTCHECK_[A-Z0-9_]+")
    read = set(variable.findall((ROOT / "factcheck_site" / "settings.py").read_text()))
    documented = {name for page in PAGES for name in variable.findall(page.read_text())}
    assert "FACTCHECK_OFFLINE" in read
    assert read - documented == set()


def test_the_architecture_names_only_code_that_exists():
    text = (ROOT / "docs" / "architecture.md").read_text()
    packages = "factcheck_site|notifications|verification|annotations|corpus|jobs|ml"
    paths = re.findall(rf"`((?:{packages})/[\w/.]*)`", text)
    names = re.findall(rf"`((?:{packages})\.[\w.]+)`", text)
    assert len(paths) > 10
    assert [path for path in paths if not (ROOT / path).exists()] == []
    assert len([resolve_name(name) for name in names]) > 5
