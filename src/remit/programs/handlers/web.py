"""Web clients: whether they only fetch, where they send, and which files they read and write."""

import os
from urllib.parse import unquote

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.entries import Kind
from remit.programs.forge_api import is_forge_url, report_request
from remit.programs.loopback import is_loopback, loopback_host, loopback_host_of
from remit.programs.value_kinds import report
from remit.programs.words import Word, literal, one_path, unknown

_READING_METHODS = ("GET", "HEAD", "OPTIONS")
_METHODS = (*_READING_METHODS, "DELETE", "PATCH", "POST", "PUT")
_FETCHING_SCHEMES = ("ftp", "ftps", "http", "https")
_DATA = ("-d", "--data-raw", "--data-urlencode")
_UPLOADS = ("-F", "-K", "-Q", "-T", "--form-string", "--json")
# With one of these, a request may end up at another host than its URL names.
_DETOURS = (
    "--alt-svc", "--connect-to", "--follow", "--location-trusted", "--proxy", "--resolve",
    "--socks5", "--socks5-hostname", "--unix-socket", "-K", "-L", "-x",
)  # fmt: skip
_SETTINGS_FILES = ("CURL_HOME", "HOME", "SYSTEM_WGETRC", "WGETRC", "XDG_CONFIG_HOME")
_STAY_LOCAL = (
    "For a service on this machine, quote a URL that spells out its host and port, and use no "
    "proxy (`--noproxy '*'`), redirect (`-L`) or socket."
)


def curl(call: Call, arguments: Arguments) -> None:
    urls = arguments.operands + arguments.values("--url")
    sending = arguments.find(*_UPLOADS, *(() if arguments.has("-G") else _DATA))
    _report_request(call, arguments, urls, sending.word if sending else None, "-X")
    _report_attachments(call, arguments)
    for word in arguments.values("-K"):
        call.unproven(word, "may hold any option of curl")
    for word in arguments.values("-w"):
        if word.value is None or word.value.startswith("@") or "%output{" in word.value:
            call.writes(unknown(word))
    folders = arguments.values("--output-dir")
    for output in arguments.values("-o"):
        is_template = "#" in output.text and not arguments.has("-g")
        named = unknown(output) if is_template else output
        report(call, Kind.OUTPUT, named if output.value == "-" else _inside(folders, named))
    if arguments.has("-O", "--remote-name-all"):
        for url in urls:
            _report_download(call, url, folders, named_by_server=arguments.has("-J"))


def wget(call: Call, arguments: Arguments) -> None:
    urls = arguments.operands + [unknown(word) for word in arguments.values("-i")]
    sending = arguments.find("--post-data", "--post-file")
    _report_request(call, arguments, urls, sending.word if sending else None, "--method")
    crawls = arguments.has("-r", "-m", "-p")
    if crawls or not arguments.has("-O", "--spider"):
        unnamed = crawls or arguments.has("--content-disposition")
        for url in urls:
            _report_download(call, url, arguments.values("-P"), named_by_server=unnamed)


def httpie(call: Call, arguments: Arguments) -> None:
    urls = arguments.operands
    if len(urls) > 1 and urls[0].text.upper() in _METHODS:
        urls = urls[1:]
    for url in urls[:1]:
        call.reaches_remote(url, _request_level(call, arguments, [_with_localhost(url)]))


def netcat(call: Call, arguments: Arguments) -> None:
    values = [word.value for word in arguments.operands]
    is_local = len(values) == 2 and values[1] and is_loopback(*values) and not arguments.faults
    change = "local" if is_local else "write"
    call.reaches_remote(arguments.word, "read" if arguments.has("-z") else change)


def change_level(call: Call, urls: list[Word], *, skips_proxy: bool = False) -> str:
    """The `remote` level that sending to these URLs needs."""
    for url in urls:
        host = loopback_host_of(url)
        if host is None or (not skips_proxy and _may_use_proxy(call, url, host)):
            return "write"
    return "local" if urls else "write"


def _may_use_proxy(call: Call, url: Word, host: str) -> bool:
    scheme = "https" if url.known_start.lower().startswith("https:") else "http"
    names = [f"{scheme}_proxy", f"{scheme.upper()}_PROXY", "all_proxy", "ALL_PROXY"]
    assigned = call.shell.assigned()
    if assigned.keys() & names:
        return True
    spared = call.environment.get("no_proxy") or call.environment.get("NO_PROXY", "")
    is_spared = _names_host(spared, host) and "no_proxy" not in assigned
    return any(map(call.environment.get, names)) and not is_spared


def _names_host(hosts: str, host: str) -> bool:
    return hosts == "*" or host in hosts.replace(",", " ").split()


def _with_localhost(url: Word) -> Word:
    """HTTPie reads `:3000/a` as `localhost:3000/a`."""
    is_short = url.value is not None and url.value.startswith(":")
    return literal(f"localhost{url.value}", url) if is_short else url


def _request_level(call: Call, arguments: Arguments, urls: list[Word]) -> str:
    if (
        arguments.faults
        or arguments.has(*_DETOURS)
        or call.shell.assigned().keys() & _SETTINGS_FILES
    ):
        return "write"
    skips_proxy = arguments.has("--no-proxy") or any(
        all(_names_host(word.text, loopback_host_of(url) or "") for url in urls)
        for word in arguments.values("--noproxy")[-1:]
    )
    return change_level(call, urls, skips_proxy=skips_proxy)


def _report_request(
    call: Call, arguments: Arguments, urls: list[Word], sending: Word | None, method_option: str
) -> None:
    methods = arguments.values(method_option)
    for method in methods:
        if method.text.upper() not in _READING_METHODS:
            sending = method
    for header in arguments.values("-H", "--header"):
        if "method-override" in header.known_start.lower():
            sending = header
    change = _request_level(call, arguments, urls)
    seems_local = all(loopback_host(url.known_start) for url in urls)
    advice = _STAY_LOCAL if change == "write" and seems_local else ""
    for url in urls:
        scheme, has_scheme, rest = url.known_start.partition(":/")
        if has_scheme and scheme.lower() == "file":
            _report_local_url(call, url, rest, is_written=arguments.has("-T"))
        elif has_scheme and scheme.lower() not in _FETCHING_SCHEMES and "/" not in scheme:
            call.reaches_remote(url, change, advice)  # gopher, dict and telnet can say anything
        elif sending:
            call.reaches_remote(sending, change, advice)
        else:
            call.reaches_remote(url, "read")
    if sending and not urls:
        call.reaches_remote(sending, "write")
    if sending and change == "write":
        _report_forge_requests(call, arguments, urls, methods)


def _report_forge_requests(
    call: Call, arguments: Arguments, urls: list[Word], methods: list[Word]
) -> None:
    method = "".join(word.rough_text.upper() for word in methods[-1:])
    body = [word.rough_text for word in arguments.values(*_DATA, "--json", "--post-data")]
    for url in filter(is_forge_url, urls):
        report_request(call, url, method, body)


def _report_local_url(call: Call, url: Word, rest: str, *, is_written: bool) -> None:
    path = rest[1:].partition("/")[2] if rest.startswith("/") else rest
    file = literal(unquote("/" + path.partition("?")[0].partition("#")[0]), url)
    call.reads(file)
    if is_written:
        call.writes(unknown(url))


def _report_attachments(call: Call, arguments: Arguments) -> None:
    """As in `-d @body.json`, `-F 'file=@a.png;type=image/png'` and `-b cookies.txt`."""
    for option in arguments.options:
        text = "".join(word.text for word in option.values)
        name, equals, value = text.partition("=")
        path = ""
        if option.name in ("-H", "-d", "-w", "--json") and text.startswith("@"):
            path = text[1:]
        elif option.name in ("--data-urlencode", "--url-query") and "@" in name:
            path = text.partition("@")[2]
        elif option.name == "-F" and value.startswith(("@", "<")):
            path = value[1:].partition(";")[0].strip('"')
        elif option.name == "-b" and not equals:
            path = text
        if path:
            report(call, Kind.READ, literal(path, option.values[0]))


def _report_download(call: Call, url: Word, folders: list[Word], *, named_by_server: bool) -> None:
    address = url.text.partition("#")[0].partition("?")[0]
    name = address.rpartition("://")[2].partition("/")[2].rpartition("/")[2]
    if named_by_server or not name or "{" in name or "[" in name:
        name = "*"
    call.writes(_inside(folders, literal(name, url)))


def _inside(folders: list[Word], file: Word) -> Word:
    if not folders:
        return file
    folder = one_path(folders[-1])
    if folder is None or file.value is None:
        return unknown(file)
    return literal(os.path.join(folder, file.value.lstrip("/")), file)
