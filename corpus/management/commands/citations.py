import json
from argparse import ArgumentParser
from typing import Any

from corpus.domains import research_domains
from corpus.files.options import ReadingCommand
from corpus.links import identifiers_in, leads_to_research
from corpus.reading import read_source


class Command(ReadingCommand):
    help = "Print one JSON line for each link to research in an article. Asks no paper service."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", help="A URL, or a Word, HTML, Markdown or text file.")

    def handle(self, *args: Any, source: str, **options: Any) -> None:
        domains = research_domains()
        lines = [
            {
                "sentence": sentence.text,
                "start": link.start,
                "end": link.end,
                "url": link.url,
                "ids": identifiers_in(link.url),
                "kind": sentence.kind,
            }
            for sentence in read_source(source).sentences
            for link in sentence.links
            if leads_to_research(link.url, domains)
        ]
        for line in lines:
            self.stdout.write(json.dumps(line))
        if not lines:
            self.note(
                "The article has no links to research. If it cites a site that Factcheck does not "
                "know, add that site to the research domains in admin."
            )
