"""What joins the parts of a page: the numbers of figures and tables, references to them, and the contents."""

import re
from urllib.parse import unquote

CONTENTS = "<!-- contents -->"


def numbered(main: str, supplement: str) -> str:
    """Both texts, where a caption that opens with "Figure." or "Table." has a number, after those that had one."""
    for kind in ("Figure", "Table"):
        blank, taken = (
            f"<b>{kind}.</b>",
            [int(n) for n in re.findall(rf"<b>{kind} (\d+)\.</b>", main)],
        )
        for n in range(main.count(blank)):
            main = main.replace(blank, f"<b>{kind} {max(taken, default=0) + n + 1}.</b>", 1)
        for n in range(supplement.count(blank)):
            supplement = supplement.replace(blank, f"<b>{kind} S{n + 1}.</b>", 1)
    page = re.sub(
        r"<b>((Figure|Table) (S?\d+)\.)</b>", r'<b id="\2-\3">\1</b>', f"{main}\n{supplement}"
    )
    own_link = r'(?s)(<b id="([^"]+)">(?:(?!</figure>|</details>).)*?<a download=")[^"]*'
    return re.sub(own_link, r"\1\2.csv", page)  # its data is saved under its number


def linked(page: str) -> str:
    """The page, where the text's mentions of a figure, a table or a DOI are links."""

    def link(found: re.Match[str]) -> str:
        if found["doi"]:
            return f'<a href="https://doi.org/{found["doi"]}">{found[0]}</a>'
        target = found[0].replace(" ", "-")
        return (
            f'<a href="#{target}">{found[0]}</a>'
            if found["label"] and f'id="{target}"' in page
            else found[0]
        )

    skipped = r"<b id=.*?</b>|<a .*?</a>|<h\d>.*?</h\d>|<[^>]*>"
    return re.sub(
        rf"{skipped}|(?P<label>(?:Figure|Table) S?\d+)|doi:(?P<doi>10\.[\w./-]*\w)", link, page
    )


def unbroken(html: str) -> str:
    """The text, where no line breaks at the hyphen of a name such as B-CFG."""
    return re.sub(r"\b[A-Z]{1,2}-\w+", r'<span class="name">\g<0></span>', html)


def with_contents(page: str) -> str:
    """The page with an anchor on each section and subsection, and links to them where CONTENTS stood."""
    sections: list[list[str]] = []

    def anchor(heading: re.Match[str]) -> str:
        level, title, fold = heading.groups()
        name = "-".join(re.findall(r"\w+", re.sub("<.*?>", "", title).lower()))
        if level == "2" or not sections:
            sections.append([])
        sections[-1].append(f'<a href="#{name}">{title}</a>')
        if fold:  # a link opens a fold only if it points inside
            return f'{heading[0]}<div id="{name}"></div>'
        return f'<h{level} id="{name}">{title}</h{level}>'

    lead, _, rest = page.partition(CONTENTS)
    rest = re.sub(r"<h([23])>(.*?)</h\1>(</summary>)?", anchor, rest)
    items = "".join(f"<li>{' '.join(links)}</li>" for links in sections)
    return lead + (f'<nav aria-label="Contents"><ul>{items}</ul></nav>' if items else "") + rest


def resolved(page: str) -> str:
    """The page, where a link written for JupyterLab leads to its heading here, or is plain text."""

    def anchor(title: str) -> str:
        return "-".join(re.findall(r"\w+", re.sub("<.*?>", "", title).lower()))

    def link(found: re.Match[str]) -> str:
        target = unquote(found["heading"] or "")
        for name in (target, anchor(target)):
            if f'id="{name}"' in page or name.startswith("code-"):
                return f'<a href="#{name}">{found["text"]}</a>'
        return found["text"]

    page = re.sub(r"<h4>(.*?)</h4>", lambda h: f'<h4 id="{anchor(h[1])}">{h[1]}</h4>', page)
    inward = r'(?s)<a href="(?:[^":#]*\.ipynb)?(?:#(?P<heading>[^"]*))?">(?P<text>.*?)</a>'
    return re.sub(inward, link, page)
