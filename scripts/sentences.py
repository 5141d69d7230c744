"""Put each sentence of a Markdown cell on a line of its own, so that a diff shows what changed."""

import re

#: What is never broken: code, maths, the text of a link, and lines that are not running prose.
_WHOLE = r"```.*?```|\$\$.*?\$\$|`[^`]*`|\$[^$]*\$|\[[^\]\n]*\]|^(?:[#|>]|:+[{\w])[^\n]*"
#: The space after a full stop that does not end an initial or a list's number.
_BREAK = r"(?<!\b[A-Z])(?<!^\d)(?<!\bet al)[.?!][\"”’)*]* (?=[\"“(*\[]*[A-Z$`{]|\d+[^\d.)])"
_LINE = re.compile(rf"(?P<whole>{_WHOLE})|{_BREAK}", re.M | re.S)


def one_to_a_line(text: str) -> str:
    """The same Markdown, with a line break for each space between sentences.

    >>> print(one_to_a_line("Did W. James know? He did. $B$ is 0.5. See [ch. One. Two](a.md)."))
    Did W. James know?
    He did.
    $B$ is 0.5.
    See [ch. One. Two](a.md).
    """

    def replace(match: re.Match[str]) -> str:
        if match["whole"]:
            return match["whole"]
        line = text[text.rfind("\n", 0, match.start()) + 1 :]
        bullet = re.match(r" *(?:[-*] |\d+\. )?", line)
        return match[0].rstrip() + "\n" + " " * (bullet.end() if bullet else 0)

    return _LINE.sub(replace, text)
