"""Fictional findings, each with a number of its own, by which the audit finds it again."""

import json
import random
from collections.abc import Iterable
from dataclasses import dataclass

FOODS = ("oats", "lentils", "walnuts", "kefir", "plums", "leeks", "trout", "barley")
OUTCOMES = ("blood pressure", "joint pain", "liver fat", "leg cramp")
ANCHOR = "Trial"


@dataclass(frozen=True)
class Finding:
    number: int

    @property
    def claim(self) -> str:
        draw = random.Random(self.number)
        return f"{draw.choice(FOODS)} may lower {draw.choice(OUTCOMES)}"

    @property
    def sentence(self) -> str:
        return f"{ANCHOR} {self.number} found that {self.claim}."

    @property
    def url(self) -> str:
        return f"https://journal.example/{self.number}"

    @property
    def abstract(self) -> tuple[str, str]:
        return "Volunteers were recruited by post.", f"Eating {self.claim}."


def article(findings: Iterable[Finding]) -> str:
    return "\n\n".join(
        each.sentence.replace(ANCHOR, f"[{ANCHOR}]({each.url})") for each in findings
    )


def papers_file(findings: Iterable[Finding]) -> bytes:
    return _json_lines({"url": each.url, "abstract": " ".join(each.abstract)} for each in findings)


def answers_file(findings: Iterable[Finding]) -> bytes:
    return _json_lines(
        {"text": each.sentence, "anchor": ANCHOR, "url": each.url, "claim": each.claim}
        for each in findings
    )


def _json_lines(rows: Iterable[dict[str, str]]) -> bytes:
    return "\n".join(map(json.dumps, rows)).encode()
