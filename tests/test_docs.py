import re
from pathlib import Path

from docs.tables import pages

ROOT = Path(__file__).parents[1]


def test_the_generated_tables_are_current():
    assert [page.name for page, text in pages() if page.read_text() != text] == [], "run `make docs`"


def test_every_link_leads_somewhere():
    files = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [page.parent / link for page in files for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert links and [link for link in links if not link.exists()] == []
