"""What in a text could name a file, a folder or an identifier. The code decides which of them do."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_MOST_CHARS = 200_000
_MOST_MENTIONS = 300

_FENCED = re.compile(r"^[ \t>]*(?:```|~~~).*$", re.MULTILINE)
# It starts with a plain set of characters, which is searched for far faster than a choice of patterns is.
_SENTENCE_END = re.compile(r"[\n.!?](?:(?<=\n)(?:\s*\n|(?=[ \t]*(?:[-*+#|]|\d+\.)))|(?<!\n)\s+(?=[A-Z`*]))")
_ADDRESS = re.compile(r"\b(?:https?|ssh|git)://\S+|\[\[[^\]\n]{1,200}\]\]")
_CHUNK = re.compile(r"(?:[\w./@*-]++|::|(?<=\w)#|(?<=/)\[[\w.]+\]|(?<=/)\([\w-]+\)(?=/))+\(?")
_NUMBER = re.compile(r"(?<![\w.:#§~/-])\d[\d_]*(?:\.\d+)?(?![\d/:-]|\.\d)")
_is_identifier = re.compile(r"[^\W\d]\w{2,79}").fullmatch
_is_dashed = re.compile(r"(?:--)?([a-z][a-z0-9]{0,30}(?:-[a-z0-9]{1,30}){1,8})").fullmatch
_is_compound = re.compile(r"[^\W_]_+[^\W_]|^_\w|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}").search
# The end of `internal/store.Open`, as Go's tools write a name.
_is_in_package = re.compile(r"[a-z]\w*\.[A-Z]\w*[a-z]\w*(?:\.\w+)?").fullmatch
_REMARK = re.compile(r"(?m)(?<!\S)(?:#|//) .*")
_is_file_name = re.compile(r".*\.(?:[a-z][a-z0-9]{0,4}|csproj|gradle|properties)").fullmatch


class Mention(NamedTuple):
    name: str
    is_path: bool = False
    # It is in backticks, or spelled as no word or product is. Otherwise only a definition makes it code.
    is_code: bool = False
    # What comes before it in `Pool.size`.
    qualifier: str = ""
    # The other names and numbers of the sentences that have it.
    context: frozenset[str] = frozenset()
    # The text gives it arguments, as in `open_pool(url)`.
    has_arguments: bool = False

    @property
    def is_word(self) -> bool:
        """Whether it is a single word, such as `run`, which may mean anything."""
        return not (_is_compound(self.name) or "-" in self.name)


def find_mentions(title: str, body: str) -> list[Mention]:
    """List each candidate once, in the order of the text."""
    found: dict[tuple[str, bool], Mention] = {}
    for number, part in enumerate(_FENCED.split(f"{title}\n\n{body[:_MOST_CHARS]}")):
        is_example = number % 2 == 1
        # The remarks in an example are prose about the example.
        part = _REMARK.sub(_paths_in, part) if is_example else part
        has_address = "://" in part or "[[" in part
        for sentence in _SENTENCE_END.split(_ADDRESS.sub(" ", part) if has_address else part):
            if not (mentions := [*_in_sentence(sentence, is_example=is_example)][:_MOST_MENTIONS]):
                continue
            said = {m.name for m in mentions if not m.is_path and (m.qualifier or not m.is_word)}
            said |= numbers(sentence)
            context = frozenset(() if is_example else said)
            for mention in mentions:
                earlier = found.get((mention.name, mention.is_path), mention)
                found[mention.name, mention.is_path] = mention._replace(
                    is_code=earlier.is_code or mention.is_code,
                    qualifier=earlier.qualifier or mention.qualifier,
                    has_arguments=earlier.has_arguments or _has_arguments(sentence, mention.name),
                    context=earlier.context | context,
                )
    return [*found.values()][:_MOST_MENTIONS]


def _paths_in(remark: re.Match[str]) -> str:
    return " ".join(word for word in remark[0].split()[1:] if "/" in word or _is_file_name(word))


def names_in(mentions: Iterable[Iterable[Mention]]) -> set[str]:
    return {mention.name for some in mentions for mention in some if not mention.is_path}


def numbers(text: str) -> set[str]:
    """Find the numbers that could be a setting: no date, line number, 0 or 1."""
    return {number.replace("_", "") for number in _NUMBER.findall(text)} - {"0", "1"}


def _has_arguments(sentence: str, name: str) -> bool:
    return sentence.count(f"{name}(") > sentence.count(f"{name}()")


def _in_sentence(sentence: str, *, is_example: bool) -> Iterator[Mention]:
    for number, span in enumerate([sentence] if is_example else sentence.split("`")):
        chunks = _CHUNK.findall(span)
        for chunk in chunks:
            # A plain word is most of any text.
            if number % 2 == 0 and chunk[1:].islower() and chunk.rstrip(".").isalpha():
                continue
            for mention in _in_chunk(chunk, is_quoted=number % 2 == 1, is_alone=len(chunks) == 1):
                # An example is full of placeholders, and of other projects' names.
                yield mention._replace(is_code=False) if is_example else mention


def _in_chunk(chunk: str, *, is_quoted: bool, is_alone: bool) -> Iterator[Mention]:
    is_call = chunk.endswith("(")
    chunk = chunk.rstrip("(.") if is_quoted else chunk.strip("*").rstrip("(.*-").lstrip("@")
    if "*" in chunk or len(chunk) > 300:
        return
    path, *inner = re.split("::|#", chunk)
    is_path = "/" in path or bool(_is_file_name(path)) or path.startswith(".")
    if (is_path or (is_quoted and path.endswith("file"))) and path.strip("./") and not is_call:
        yield Mention(path, is_path=True, is_code=is_quoted)
    if dashed := is_quoted and _is_dashed(chunk):
        yield Mention(dashed[1], is_code=True)
    _, slash, name = path.rpartition("/")
    parts = [*name.lstrip("@").split("."), *inner] if not slash or _is_in_package(name) else inner
    # In `pool.py` and `pool.size` alike, the first part is most likely a module.
    first = 1 if len(parts) == 2 and is_path and parts[0].islower() and not is_call else 0
    for position, part in enumerate(parts[first:], first):
        if _is_identifier(part):
            is_spelled = bool(_is_compound(part)) and ("_" in part or part[0].islower() or is_call)
            qualifier = parts[position - 1] if position else ""
            if _is_compound(part) or is_call or (is_quoted and (is_alone or qualifier or part.isupper())):
                yield Mention(part, is_code=is_quoted or is_spelled, qualifier=qualifier)
