from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from annotations.interchange.reading import Notes
from annotations.models import Verdict
from corpus.drafts import PaperDraft
from corpus.evidence import add_documents, outside_services
from corpus.files.options import ReadingCommand
from corpus.files.papers import read_papers
from corpus.given_papers import from_arguments
from corpus.library import add_papers_in_turns
from corpus.models import WITH_UNCITED, Article, Project, Scope
from corpus.projects import find_project
from corpus.reading import read_source
from corpus.scopes import joined
from jobs.clearance import Clearance, clearance
from jobs.commands import read_file
from jobs.errors import UserError
from verification.pipeline.checks import progress_of
from verification.pipeline.scratch import borrow_library, check_now, scratch_project
from verification.reports.formats import WRITERS, printable
from verification.reports.printing import Batch, check_output, joint_report, written
from verification.reports.report import Story
from verification.reports.sign_off import SignOff

NOT_PASSED = 3
# These formats have no place for what was covered.
ONLY_CLAIMS = ("csv", "claimreview", "docx")
HINTS: dict[str, str] = {
    Scope.CITED: " For its uncited claims, add --claims all.",
    Scope.STORY: " For its uncited claims, use --claims everything.",
}
FAILS_ON: dict[str, Callable[[SignOff], bool]] = {
    "unsupported": lambda signed: signed.counts[Verdict.Label.UNSUPPORTED] > 0,
    "unready": lambda signed: not signed.is_ready,
}


class Command(ReadingCommand):
    help = "Check articles, with no server running. Nothing is added to any project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "source", nargs="+", help="a URL, or a Word, HTML, Markdown or text file; or several"
        )
        parser.add_argument(
            "--claims",
            choices=Scope.values,
            default=Scope.CITED,
            help="cited: those with a link to research (the default); story: also the headline and "
            "the other sentences that report those papers; uncited: those that cite nothing; "
            "all: cited and uncited; everything: story and uncited",
        )
        parser.add_argument(
            "--about",
            action="append",
            default=[],
            metavar="PAPER",
            help="the story is about this paper: a PDF, JATS or text file, a DOI or a URL; "
            "may be repeated, and implies --claims story",
        )
        parser.add_argument(
            "--papers",
            type=Path,
            action="append",
            default=[],
            metavar="FILE",
            help="a table, a PubMed export, RIS, BibTeX, CSL-JSON, PDF or JATS; may be repeated",
        )
        parser.add_argument(
            "--library",
            type=Path,
            action="append",
            default=[],
            metavar="FILE",
            help="documents to search for evidence, instead of the projects'; may be repeated",
        )
        parser.add_argument(
            "--project", metavar="NAME", help="use this project's library, sources and models"
        )
        parser.add_argument("--offline", action="store_true", help="ask no outside service")
        parser.add_argument(
            "--confidential",
            action="store_true",
            help="send nothing about the story or its papers to any outside service",
        )
        parser.add_argument("--format", choices=WRITERS, default="text")
        parser.add_argument(
            "--output", type=Path, metavar="FILE", help="write the report to this file"
        )
        parser.add_argument(
            "--fail-on",
            choices=FAILS_ON,
            help=f"exit with {NOT_PASSED} if a claim is unsupported, or if a story is not ready",
        )

    def run(self, *args: Any, **options: Any) -> Any:
        with clearance(Clearance.CONFIDENTIAL if options["confidential"] else Clearance.UNDECLARED):
            return super().run(*args, **options)

    def handle(self, *, source: list[str], claims: str, papers: list[Path], **options: Any) -> None:
        settings.OFFLINE |= options["offline"] or options["confidential"]
        like = find_project(options["project"]) if options["project"] else None
        format_name, output = options["format"], options["output"]
        given = [*source, *options["about"], *options["library"], *papers]
        check_output(output, format_name, given)
        batch = Batch(source)
        drafts = batch.each(read_source)
        if about := from_arguments(options["about"]):
            claims = joined(claims, Scope.STORY)
        with scratch_project(like) as project:
            add_papers_in_turns(project, [it for file in papers for it in self.read_papers(file)])
            if claims in WITH_UNCITED:
                self.prepare_sources(project, like, options["library"])
            elif options["library"]:
                self.note("--library serves uncited claims only. Add --claims all to use it.")

            def check(name: str) -> Article:
                article = check_now(
                    project,
                    drafts[name],
                    claims,
                    self.show_progress,
                    papers_of=like,
                    about=about,
                    is_confidential=options["confidential"],
                )
                for missing in article.about.filter(abstract=None):
                    self.note(batch.named(name, printable(f"{missing}: {missing.problem}")))
                if note := progress_of(article).note:
                    hint = HINTS.get(claims, "")
                    self.note(batch.named(name, note + hint))
                return article

            stories = batch.stories(batch.each(check))
            report = joint_report(stories)
            # With no story there is no Word file, and `finish` says why.
            if report.articles or format_name != "docx":
                self.emit(written(report, format_name, output), output)
            if report.coverage and format_name in ONLY_CLAIMS:
                self.note(str(report.coverage))
        self.finish(stories, options["fail_on"])

    def finish(self, stories: Sequence[Story], fail_on: str | None) -> None:
        """A file that could not be checked outranks `--fail-on`: its answer is not known."""
        if failed := [story.summary for story in stories if not story.sign_off]:
            raise UserError("\n".join(map(printable, failed)))
        signed = [(story, story.sign_off) for story in stories if story.sign_off]
        if fail_on and (held := [it.summary for it, one in signed if FAILS_ON[fail_on](one)]):
            raise CommandError("\n".join(map(printable, held)), returncode=NOT_PASSED)

    def read_papers(self, file: Path) -> list[PaperDraft]:
        notes = Notes()
        drafts = read_papers(read_file(file), file.name, notes.count)
        for line in notes.lines():
            self.note(line)
        return drafts

    def prepare_sources(self, project: Project, like: Project | None, files: list[Path]) -> None:
        for file in files:
            self.note(f"{file.name}: {add_documents(project, read_file(file), file.name)}")
        # The demo's abstracts are made up.
        everyone = [] if files else Project.objects.filter(is_scratch=False, is_demo=False)
        for lender in [like] if like else everyone:
            borrow_library(project, lender)
        if services := outside_services(project):
            self.note(f"Uncited claims are sent to {' and '.join(services)}. --offline stops that.")
