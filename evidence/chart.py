"""Draw chart.svg from the tables in word.md, structure.md and speed.md."""

import re
from pathlib import Path

HERE = Path(__file__).parent
WIDTH, ROW, TOP, BAR = 840, 28, 44, 170


def figures(page, before=""):
    """By converter, the first number in its row. Ours is the `readable` profile's."""
    text = (HERE / f"{page}.md").read_text(encoding="utf-8")
    rows = re.findall(rf"^\| {before}(\w+) \d[^|]*\| ([\d.]+) \|", text, re.MULTILINE)
    return {name: float(value) for name, value in rows}


def panel(left, title, names, values, label):
    yield f'<text x="{left}" y="26" font-weight="600">{title}</text>'
    for row, name in enumerate(names):
        y, width = TOP + row * ROW, max(1, BAR * values[name] / max(values.values()))
        colour = "#2f6fd0" if name == "docx2md" else "#a9afba"
        yield f'<rect x="{left}" y="{y}" width="{width:.0f}" height="18" fill="{colour}"/>'
        yield f'<text x="{left + width + 6:.0f}" y="{y + 14}">{label.format(values[name])}</text>'


def draw():
    whole, headings, times = (
        figures("word"),
        figures("structure"),
        figures("speed", r"real[^|]*\| "),
    )
    if not (whole and headings and times):
        return
    names = sorted(whole, key=whole.get, reverse=True)
    height = TOP + ROW * len(names) + 8
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="14" fill="#1f2328">',
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
        *(f'<text x="12" y="{TOP + n * ROW + 14}">{name}</text>' for n, name in enumerate(names)),
        *panel(120, "Documents as Word shows", names, whole, "{:.0f}"),
        *panel(360, "Headings found, F1", names, headings, "{:.0f}"),
        *panel(600, "Seconds (less is better)", names, times, "{:.1f}"),
        "</svg>\n",
    ]
    (HERE / "chart.svg").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    draw()
