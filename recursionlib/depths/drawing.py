"""A sentence's tree with some of its links marked, so that a reader can judge them."""

from html import escape

from recursionlib.depths.analyses import Analysis
from recursionlib.grammar.tree import MARK, text_width
from recursionlib.tables import html_image

_ROW, _GAP = 24, 12  # pixels


def draw(analysis: Analysis, marked: frozenset[int]) -> str:
    """The tree as an HTML image, which scrolls if it is wide."""
    svg = analysis.tree.to_svg(marked) if analysis.tree else _arcs(analysis, marked)
    image = html_image(svg, analysis.text, shrink=False)
    return f'<div class="scroll" style="overflow-x:auto">{image}</div>'


def _arcs(analysis: Analysis, marked: frozenset[int]) -> str:
    """The words in a row, each with an arc from its head.

    An arc stands above all those that it spans.
    """
    forms = [word.form or word.lemma for word in analysis.words]
    centres, right = [], 0.0
    for form, link in zip(forms, analysis.links, strict=True):
        width = max(text_width(form), 0.75 * text_width(link)) + _GAP
        centres.append(right + width / 2)
        right += width
    arcs = [(node, head) for node, head in enumerate(analysis.parents) if head is not None]
    heights, tallest = {}, [0] * len(forms)  # over each gap between two words
    for node, head in sorted(arcs, key=lambda arc: abs(arc[0] - arc[1])):
        low, high = sorted((node, head))
        heights[node] = max(tallest[low:high]) + 1
        tallest[low:high] = [heights[node]] * (high - low)
    floor = _ROW * max(tallest) // 2 + 6

    marks = []
    for node, head in sorted(arcs, key=lambda arc: arc[0] in marked):
        start = centres[head] + (4 if node > head else -4)
        top, pen = (
            floor - _ROW * heights[node] // 2,
            f'stroke="{MARK}" stroke-width="2.5"' if node in marked else 'stroke="#aaa"',
        )
        arrow = "m-3 -5l3 5l3 -5"
        marks.append(
            f'<path d="M{start:.0f} {floor}V{top}H{centres[node]:.0f}V{floor}{arrow}" '
            f'fill="none" {pen}/>'
        )
    for node, (x, form, link) in enumerate(zip(centres, forms, analysis.links, strict=True)):
        style = f'fill="{MARK}" font-weight="bold"' if node in marked else 'fill="#666"'
        marks.append(f'<text x="{x:.0f}" y="{floor + 15}">{escape(form)}</text>')
        marks.append(
            f'<text x="{x:.0f}" y="{floor + 30}" font-size="10" {style}>{escape(link)}</text>'
        )
    size = (
        f'width="{right:.0f}" height="{floor + 36}" '
        'font-family="sans-serif" font-size="13" text-anchor="middle"'
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(marks)}</svg>'
