"""The zip of XML parts that a Word file is.

`docx.Document` would unpack every picture, give up on Strict files and on a link to a missing part,
and write all parts anew. Here a part is parsed when it is asked for, and only changed ones are
written, so that the rest go back byte for byte.
"""

import io
import zipfile
from collections.abc import Callable
from typing import Any, TypeAlias
from urllib.parse import unquote

from docx.opc import oxml as opc
from docx.opc.constants import CONTENT_TYPE, NAMESPACE
from docx.opc.packuri import CONTENT_TYPES_URI, PACKAGE_URI, PackURI
from docx.oxml.ns import nsmap
from docx.oxml.parser import parse_xml
from lxml import etree

from corpus import limits
from corpus.files.archives import ZIP_ERRORS, is_zip, open_zip
from corpus.reading.word import OLD_OFFICE
from jobs.errors import UserError

Element: TypeAlias = etree._Element

W, R, MATH = (f"{{{nsmap[prefix]}}}" for prefix in "wrm")
VALUE, ID = f"{W}val", f"{W}id"

# A “Strict Open XML” file has the same elements under other namespaces.
_STRICT = "http://purl.oclc.org/ooxml"
_FROM_STRICT = {
    f'="{_STRICT}/{path}"'.encode(): f'="{nsmap[prefix]}"'.encode()
    for prefix, path in {
        "w": "wordprocessingml/main",
        "r": "officeDocument/relationships",
        "m": "officeDocument/math",
    }.items()
}


class Package:
    def __init__(self, content: bytes, name: str) -> None:
        self._name = name = name or "The Word file"
        self._refuse_other_containers(content)
        self._archive = open_zip(content, name)
        self._entries = {_key(entry.filename): entry for entry in self._archive.infolist()}
        self._parsed: dict[PackURI, Element] = {}
        self._changed: set[PackURI] = set()
        self._bytes_read = self._tags_read = 0
        self._is_strict = False
        main = self.related("officeDocument", PACKAGE_URI)
        if main is None or self.part(main).tag != f"{W}document":
            raise self.refusal("holds no Word document. Open it in Word, and save it as .docx.")
        self.main = main
        self._refuse_macros_and_templates()

    def part(self, name: PackURI) -> Element:
        return self._parse(name, parse_xml)

    def related(self, kind: str, source: PackURI | None = None) -> PackURI | None:
        """The part of this kind, such as `footnotes`, that `source` or else the document has."""
        source = source or self.main
        for each in self._relationships(source):
            if each.get("Type", "").endswith(f"/{kind}"):
                name = PackURI.from_rel_ref(source.baseURI, each.get("Target", ""))
                if _key(name) in self._entries:
                    return name
        return None

    def children_of(self, kind: str) -> list[Element]:
        name = self.related(kind)
        return list(self.part(name).iterchildren("*")) if name else []

    def targets(self, source: PackURI) -> dict[str, str]:
        """What the part's links lead to, by their ids."""
        return {each.get("Id", ""): each.get("Target", "") for each in self._relationships(source)}

    def edit(self, name: PackURI) -> Element:
        """The part, which `saved` will now write anew."""
        self._changed.add(name)
        return self.part(name)

    def add(self, kind: str, content_type: str, root: Element) -> PackURI:
        """Give the document a part of a kind that it lacks."""
        name = PackURI.from_rel_ref(self.main.baseURI, f"{kind}.xml")
        self._parsed[name] = root
        types: Any = self._parse(CONTENT_TYPES_URI, opc.parse_xml)
        relationships: Any = self._relationships(self.main)
        # Some programs declare the part and leave it out.
        for stale in [each for each in types if each.get("PartName") == name]:
            types.remove(stale)
        for stale in [each for each in relationships if each.get("Type", "").endswith(f"/{kind}")]:
            relationships.remove(stale)
        types.add_override(name, content_type)
        taken = self.targets(self.main)
        free = next(f"rId{n}" for n in range(1, len(taken) + 2) if f"rId{n}" not in taken)
        base = f"{_STRICT}/officeDocument/relationships"
        base = base if self._is_strict else NAMESPACE.OFC_RELATIONSHIPS
        relationships.add_rel(free, f"{base}/{kind}", name.filename)
        self._changed |= {name, CONTENT_TYPES_URI, self.main.rels_uri}
        return name

    def saved(self) -> bytes:
        changed = {_key(name): name for name in sorted(self._changed)}
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for key, entry in self._entries.items():
                name = changed.pop(key, None)
                content = self._serialised(name) if name else self._unpacked(entry)
                copy = zipfile.ZipInfo(entry.filename, entry.date_time)
                archive.writestr(copy, content, entry.compress_type)
            for name in changed.values():
                archive.writestr(name.membername, self._serialised(name))
        return file.getvalue()

    def refusal(self, why: str) -> UserError:
        return UserError(f"“{self._name}” {why}")

    def _refuse_other_containers(self, content: bytes) -> None:
        if content.startswith(OLD_OFFICE):
            if "EncryptedPackage".encode("utf-16-le") in content:
                raise self.refusal("is encrypted. In Word, save a copy that needs no password.")
            raise self.refusal("is in Word's old .doc format. Open it, and save it as .docx.")
        if not content:
            raise self.refusal("is empty. Save or download it again.")
        if not is_zip(content):
            raise self.refusal("is damaged, or is not a Word file. Save or download it again.")

    def _refuse_macros_and_templates(self) -> None:
        """Word would not open one that came back as .docx."""
        for each in self._parse(CONTENT_TYPES_URI, opc.parse_xml):
            is_main = each.get("PartName") == self.main
            if is_main and each.get("ContentType") != CONTENT_TYPE.WML_DOCUMENT_MAIN:
                raise self.refusal("is a template or has macros. Open it, and save it as .docx.")

    def _relationships(self, source: PackURI) -> Element:
        name = source.rels_uri
        if _key(name) not in self._entries:
            return self._parsed.setdefault(name, opc.CT_Relationships.new())
        return self._parse(name, opc.parse_xml)

    def _parse(self, name: PackURI, parse: Callable[[Any], Element]) -> Element:
        if name not in self._parsed:
            try:
                root = parse(self._xml(name))
            except etree.XMLSyntaxError as error:
                raise self._damaged(f"{name.filename}: {error.msg}") from error
            if root.getroottree().docinfo.doctype:  # type: ignore[attr-defined]
                raise self._damaged(f"{name.filename} declares a document type")
            if root.find("/".join("*" * limits.MAX_WORD_DEPTH)) is not None:
                raise self._too_much(f"{limits.MAX_WORD_DEPTH} levels of nesting")
            self._parsed[name] = root
        return self._parsed[name]

    def _xml(self, name: PackURI) -> bytes:
        if (entry := self._entries.get(_key(name))) is None:
            raise self._damaged(f"{name.filename} is missing")
        self._bytes_read += entry.file_size
        if self._bytes_read > limits.MAX_WORD_XML_BYTES:
            raise self._too_much(f"{limits.MAX_WORD_XML_BYTES // limits.MEGABYTE} MB")
        xml = self._unpacked(entry)
        self._tags_read += xml.count(b"<")
        if self._tags_read > limits.MAX_WORD_TAGS:
            raise self._too_much(f"{limits.MAX_WORD_TAGS:,} tags")
        for strict, usual in _FROM_STRICT.items():
            self._is_strict |= strict in xml
            xml = xml.replace(strict, usual)
        return xml

    def _serialised(self, name: PackURI) -> bytes:
        xml = opc.serialize_part_xml(self._parsed[name])
        for strict, usual in _FROM_STRICT.items() if self._is_strict else ():
            xml = xml.replace(usual, strict)
        return xml

    def _unpacked(self, entry: zipfile.ZipInfo) -> bytes:
        try:
            with self._archive.open(entry) as file:
                # With no size given, a part that lies about its own is unpacked whole.
                return file.read(entry.file_size + 1)
        except ZIP_ERRORS as error:
            raise self._damaged(str(error)) from error

    def _damaged(self, cause: str) -> UserError:
        return self.refusal(f"is damaged ({cause}). Save or download it again.")

    def _too_much(self, limit: str) -> UserError:
        return self.refusal(
            f"is past the limit of {limit} for the text and formatting of a Word file. "
            "Copy the article into a new file."
        )


def _key(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()
