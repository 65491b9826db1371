"""`check_reports`: which of a report's citations are wrong."""

import posixpath

from remit.base.text import quoted
from remit.guards.reports.citations import Citation, citations
from remit.guards.reports.project_files import ProjectFiles

MOST_CHARACTERS = 200_000
MOST_LISTED = 10

# A path into one of these is taken for this project's, even where the project has no such folder.
_USUAL_FOLDERS = frozenset({"app", "cmd", "internal", "lib", "pkg", "src", "test", "tests"})
# Files that come and go with an install or a build.
_PASSING_FOLDERS = frozenset({
    ".git", ".next", ".venv", "__pycache__", "build", "coverage", "dist", "dist-packages", "logs",
    "node_modules", "out", "site-packages", "target", "tmp", "vendor", "venv",
})  # fmt: skip
_CODE = frozenset({
    "c", "cc", "cpp", "cs", "dart", "ex", "go", "h", "hpp", "java", "js", "jsx", "kt", "lua", "mjs",
    "php", "py", "rb", "rs", "scala", "sh", "sql", "svelte", "swift", "ts", "tsx", "vue",
})  # fmt: skip
_OTHER = frozenset({
    "cfg", "css", "html", "ini", "json", "md", "proto", "rst", "scss", "tf", "toml", "txt", "xml",
    "yaml", "yml",
})  # fmt: skip


def wrong_citations(report: str, files: ProjectFiles) -> list[str]:
    """A short phrase for each."""
    cited = citations(report[:MOST_CHARACTERS], files.tops)
    wrong = (_fault(citation, files) for citation in cited)
    return list(dict.fromkeys(filter(None, wrong)))


def listed(wrong: list[str], most: int = MOST_LISTED) -> str:
    more = f"; and {len(wrong) - most} more" if len(wrong) > most else ""
    return "; ".join(wrong[:most]) + more


def _fault(citation: Citation, files: ProjectFiles) -> str | None:
    is_absolute = citation.path.startswith("/")
    path = files.inside(citation.path) if is_absolute else posixpath.normpath(citation.path)
    if path is None or not _PASSING_FOLDERS.isdisjoint(path.split("/")[:-1]):
        return None
    # The empty line after the last newline is shown by editors, so a range may end on it.
    line = max(citation.first, citation.last - 1)
    if files.has(path, line):
        return None
    if (length := files.length(path)) is not None:
        beyond = citation.first if citation.first > length else citation.last
        return f"{quoted(citation.path, 120)} has {length} lines, so no line {beyond}"
    if _is_the_projects(citation, path, files, is_absolute):
        return f"{quoted(citation.path, 120)} does not exist"
    return None


def _is_the_projects(citation: Citation, path: str, files: ProjectFiles, is_absolute: bool) -> bool:
    """Whether a path that matches no file was meant as one of the project's."""
    extension = path.rpartition(".")[2]
    in_use = files.has_extension(extension)
    if not (in_use or extension in _CODE or extension in _OTHER):
        return False  # `internal/auth.Verify`
    if " " in path and not citation.first:
        return False  # `bin/test tests/a.py`
    top, slash, _ = path.partition("/")
    if is_absolute or (slash and files.has_folder(top)):
        return True
    if slash:
        return top in _USUAL_FOLDERS and (in_use or citation.first > 0)
    if citation.first:
        return in_use or extension in _CODE
    is_product = extension == "js" and path[0].isupper()  # Node.js
    return in_use and extension in _CODE and not is_product
