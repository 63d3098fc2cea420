"""The version tables of the user's own checkout, which may be a fork or lie between two tags."""

import os
from functools import cache

import msgspec

from migrator.catalog.downloads import Downloads, Tag
from migrator.effective.site import Site
from migrator.errors import FileError
from migrator.project.checkout import holds_release, source_files
from migrator.syntax import document


def checkout_tag(site: Site, known: Tag) -> Tag | None:
    """None unless the site has a checkout that it will run for the known tag's release, with readable tables."""
    target = site.target
    is_left_behind = target.bump is not None and target.since is None and site.pin is None
    if not target.checkout or target.is_checkout_outdated or is_left_behind:
        return None
    return _read(target.checkout, known)


@cache
def _read(folder: str, known: Tag) -> Tag | None:
    from migrator.upstream.scan import scan
    from migrator.upstream.versions import build_versions

    try:
        if not holds_release(folder, known.release):
            return None
        facts = scan(_variable_files(folder))
        facts.uses.looked_up = set(known.asserted)  # The assertions are in tasks, which are not read.
        data = build_versions({str(known.release): {f"{known.release}.0": facts}})
    except (FileError, RecursionError):
        return None
    tag = Tag(msgspec.convert(data, Downloads), known.release, 0)
    return tag if tag.lookups else None


def _variable_files(folder: str) -> dict[str, str]:
    texts = {}
    for path, text in source_files(folder):
        parts = os.path.relpath(path, folder).split(os.sep)
        if {"defaults", "vars"}.intersection(parts):
            document.load(path, text)  # Holds the file to our limits.
            texts["/".join(parts)] = text
    return texts
