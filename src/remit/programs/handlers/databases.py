"""Database clients: whether they reach another machine, and whether they only read there.

They are unproven in any case. So, like the hazard tables, this reads loosely and only adds.
"""

import re
from collections.abc import Callable, Iterator

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.loopback import is_loopback
from remit.programs.statements import input_texts, sql_code
from remit.programs.words import UNKNOWN_PART, Word

_STAY_LOCAL = "For a database on this machine, drop the variable and write `-h localhost NAME`."
_POSTGRES_VARIABLES = ("PGHOST", "PGHOSTADDR", "PGSERVICE")
_URL_HOSTS = r"://(?:[^?]*@)?([^/?]*)"
_HOST_SETTING = r"(?:^|[\s?&])(?:host|hostaddr|service) *= *'?([^\s'&]*)"
_PORT = r"(?<!:):[\d\0]+$"

# Each is a whole statement, or one of the client's own commands, such as `\dt`.
_READING_SQL = r"""(?isx) \s* (?:
    (?: show | desc | describe | use | begin | commit | rollback | go ) \b.*
  | explain \b (?! .* \banalyze\b ) .*
  | (?: select | with | table | values | explain | set ) \b
    (?! .* \b (?: insert | update | delete | merge | into | create | global | persist | setval
                | nextval | pg_(?:terminate|cancel)_backend ) \b ) .*
  | \\ (?: d\w* | l | list | c | connect | conninfo | x | timing | pset | [agqtz] ) \b.*
)? """
_READING_REDIS = r"""(?ix) \s* (?: (?:
    ping | info | echo | auth | select | time | role | dbsize | keys | randomkey | exists | type
  | p?ttl | dump | object | monitor | p?subscribe | pubsub | lindex | lpos | smembers | sm?ismember
  | [hm]?get | hm?get(?:all)? | getrange | hkeys | hvals | hexists | (?:str|[hlx])len | [hsz]?scan
  | [sz]card | [lxz](?:rev)?range(?:by\w+)? | z(?:rev)?rank | zm?score | zcount | xinfo | xpending
  | xread | pfcount | json\.m?get | ft\.(?:search|info) | (?:config|slowlog)\ get | client\ list
  | memory\ (?:usage|stats) | cluster\ (?:info|nodes)
) (?:\s.*)? )? """
_CHANGING_MONGO = r"""(?x) \$out | \$merge | \bload\( | ^\0 | \.\s* (?:
    insert | update | replace | delete | remove | drop | create | rename | save | bulkWrite | grant
  | revoke | findOneAnd | findAndModify | runCommand | adminCommand | shutdown | kill
) \w* \s* \("""
_READING_MYSQLADMIN = ("extended-status", "ping", "processlist", "status", "variables", "version")


def psql(call: Call, arguments: Arguments) -> None:
    reads = _only_reads(call, arguments, _is_reading_sql)
    _report(call, arguments, arguments.operands[:1], _POSTGRES_VARIABLES, reads=reads)


def pg_restore(call: Call, arguments: Arguments) -> None:
    if arguments.has("--url"):  # or else it only prints a script
        postgres_tool(call, arguments)


def postgres_tool(call: Call, arguments: Arguments) -> None:
    _report(call, arguments, [], _POSTGRES_VARIABLES)


def mysql(call: Call, arguments: Arguments) -> None:
    reads = _only_reads(call, arguments, _is_reading_sql)
    _report(call, arguments, _urls(arguments), ("MYSQL_HOST",), reads=reads)


def mysqladmin(call: Call, arguments: Arguments) -> None:
    reads = all(word.value in _READING_MYSQLADMIN for word in arguments.operands)
    _report(call, arguments, [], ("MYSQL_HOST",), reads=reads)


def sql_client(call: Call, arguments: Arguments) -> None:
    _report(call, arguments, _urls(arguments), reads=_only_reads(call, arguments, _is_reading_sql))


def redis(call: Call, arguments: Arguments) -> None:
    command = " ".join(word.rough_text for word in arguments.operands[:2])
    if command:
        reads = _is_reading_redis(command) and not arguments.has("--file")
    else:
        reads = _only_reads(call, arguments, _is_reading_redis)
    _report(call, arguments, [], reads=reads)


def mongosh(call: Call, arguments: Arguments) -> None:
    addresses = [word for word in arguments.operands if not word.rough_text.endswith(".js")]
    reads = addresses == arguments.operands and _only_reads(call, arguments, _is_reading_mongo)
    _report(call, arguments, addresses[:1], reads=reads)


def mongo_tool(call: Call, arguments: Arguments) -> None:
    _report(call, arguments, _urls(arguments))


def _urls(arguments: Arguments) -> list[Word]:
    return [word for word in arguments.operands if "://" in word.rough_text]


def _only_reads(call: Call, arguments: Arguments, is_reading: Callable[[str], bool]) -> bool:
    """Not if the statements cannot be seen, as when they come from a file."""
    texts = [word.rough_text for word in arguments.values("--command")] or input_texts(call)
    is_seen = bool(texts) and not arguments.has("--file")
    return arguments.has("--list") or (is_seen and all(map(is_reading, texts)))


def _is_reading_sql(text: str) -> bool:
    statements = re.split(r"(?m);|^\s*(\\.*)|(?=\\)", sql_code(text))
    return all(re.fullmatch(_READING_SQL, each) for each in statements if each)


def _is_reading_redis(text: str) -> bool:
    return all(re.fullmatch(_READING_REDIS, line) for line in text.splitlines())


def _is_reading_mongo(text: str) -> bool:
    return not re.search(_CHANGING_MONGO, text)


def _report(
    call: Call,
    arguments: Arguments,
    addresses: list[Word],
    variables: tuple[str, ...] = (),
    *,
    reads: bool = False,
) -> None:
    """An address is a URL, a connection string or a database's name. Variables give the default."""
    addresses = addresses + arguments.values("--url")
    hosts = [(word, word.rough_text) for word in arguments.values("--host")]
    hosts += [(word, host) for word in addresses for host in _hosts_in(word.rough_text)]
    if not hosts:
        hosts = [(word, UNKNOWN_PART) for word in addresses if word.rough_text[:1] == UNKNOWN_PART]
        values = {**call.environment, **call.shell.assigned()}
        defaults = [values[name] for name in variables if name in values]
        hosts += [(arguments.word, UNKNOWN_PART if host is None else host) for host in defaults]
    for word, listed in hosts:
        if not (arguments.only_help or all(_is_local(call, host) for host in listed.split(","))):
            advice = _STAY_LOCAL if UNKNOWN_PART in listed else ""
            call.reaches_remote(word, "read" if reads else "write", advice)


def _hosts_in(address: str) -> Iterator[str]:
    yield from re.findall(_HOST_SETTING, address)
    if url := re.search(_URL_HOSTS, address):
        yield url[1]
    elif "/" in address and "=" not in address:  # as in `mongosh example.com/app`
        yield address.partition("/")[0]


def _is_local(call: Call, host: str) -> bool:
    """sqlcmd writes `tcp:host,port`, so a number alone is no host."""
    host = re.sub(_PORT, "", host.removeprefix("tcp:"))
    is_socket = host.lower().startswith(("/", "%2f")) or host in ("", ".")
    is_container = call.is_elsewhere and re.fullmatch(r"[\w-]+", host)
    return bool(is_socket or host.isdigit() or is_container or is_loopback(host))
