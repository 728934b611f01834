"""A rule file inside a pattern file: after an RLE's `!`, or in a macrocell's comment lines."""

import re
from collections.abc import Iterator, Sequence

from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import next_line
from sparselife.rule import Rule
from sparselife.rules import notation
from sparselife.rules.files import RuleFile
from sparselife.rules.files.lookup import Place, file_name

BUILT_IN_TAG = "#Builtin "
_LINE, _CONTINUATION = "#@ ", "#@+"
_FOLD_LENGTH = 2_000  # well within Golly's buffer
_START = regex(rf"(?:^[ \t]*+(?P<comments>{_LINE})?|(?<=\[code\]))(?=@RULE[ \t]++(\S++))", re.M)
_END_OF_COMMENTS = regex(r"\n(?!#@)|\Z")
_SECTION = regex(r"^[ \t]*+@(?:(TABLE|TREE)[ \t]*+(?:#|$)|RULE\b)", re.MULTILINE | re.IGNORECASE)
_HEADER = (
    r"(?i:x\s*+=[^=\n]{0,1100}?[\s,;]++y\s*+="
    r"|[^#!\n]{1,200}?\bx *+= *+[0-9]++, *+y *+= *+[0-9]++(?=, *+rule| *+$))"
)
# Another pattern or rule file, or the end of a block of code.
_END = regex(
    rf"^(?:[ \t]*+(?={_HEADER}|\[M2\]|@RULE\b|```|~~~)"
    r"|[^#\n]*?(?=\[/?code\]|</code>|</pre>))",
    re.MULTILINE,
)
_EMPTIED_BLOCK = regex(r"(?:\[code\]|```\w*+)(\s++)(?:\[/code\]|```)")
_TAG = regex(r"#(?:CXRLE|Builtin|[NOCcDRrP])\b")


def place(files: Sequence[RuleFile], line: int) -> Place:
    """For the pattern that starts on this line: the next file of a name, or else the last."""

    def find(wanted: str) -> RuleFile | None:
        named = [file for file in files if file_name(file.name) == wanted]
        return next((file for file in named if file.line >= line), named[-1] if named else None)

    return find


def taken_out(text: str, source: str) -> tuple[str, list[RuleFile]]:
    """The text with blank lines for its rule files, unless it is nothing else, and those files."""
    kept: list[str] = []
    files: list[RuleFile] = []
    end, line = 0, 1
    while (sign := text.find("@RULE", end)) >= 0 and (
        found := _START.search(text, max(end, text.rfind("\n", 0, sign)))
    ):
        start = found.start("comments") if found["comments"] else found.end()
        kept.append(text[end:start])
        line += text.count("\n", end, start)
        if found["comments"]:
            end = next(_END_OF_COMMENTS.finditer(text, start)).end()
            own = text[start:end].replace(f"\n{_CONTINUATION}", "")
            own = re.sub(r"(?m)^#@ ?", "", own)
        else:
            end = _end(text, start)
            own = text[start:end]
        files.append(RuleFile(found[2], source, own, line))
        kept.append("\n" * text.count("\n", start, end))
        line += len(kept[-1])
    rest = _EMPTIED_BLOCK.sub(r"\1", "".join([*kept, text[end:]])).rstrip() if files else ""
    return (rest, files) if rest else (text, [])


def _end(text: str, start: int) -> int:
    """The description above the table may hold anything, such as a sample pattern."""
    body = next_line(text, start)
    section = _SECTION.search(text, body)
    following = _END.search(text, section.end() if section and section[1] else body)
    if not following:
        return len(text)
    end = following.end()
    if text[end] not in "@[`~<":  # so it is a header, and the tags above it are its own
        end = following.start()
        while _TAG.match(text, above := text.rfind("\n", 0, end - 1) + 1) and above >= body:
            end = above
    return end


def after_runs(rule: Rule) -> str:
    """What follows the `!`: the rule's file, if it has one."""
    heading, _, body = (rule.transitions.rule_file or "").partition("\n")
    # A line that a reader would take for the rule file's end is disguised, with `@` or `#`.
    body = re.sub(r"(?mi)^(?=[ \t]*+@RULE\b)", "@", body)
    section = _SECTION.search(body)
    if not section:
        return ""
    rest = _END.sub(r"\g<0>#", body[section.end() :])
    return f"\n{heading}\n{body[: section.end()]}{rest}"


def comment_lines(rule: Rule) -> Iterator[str]:
    """The same for a macrocell, which Golly reads to its end."""
    for line in (rule.transitions.rule_file or "").splitlines():
        for start in range(0, len(line) or 1, _FOLD_LENGTH):
            yield f"{_CONTINUATION if start else _LINE}{line[start : start + _FOLD_LENGTH]}\n"


def built_in_line(rule: Rule) -> str:
    """Keeps a rule file that lies beside the pattern from taking the place of a built-in rule."""
    name = rule.transitions.name
    is_open_to_files = name and not rule.transitions.rule_file and notation.is_name(name)
    return f"{BUILT_IN_TAG}{name}\n" if is_open_to_files else ""
