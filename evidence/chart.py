"""Draw chart.svg from the tables in fidelity.md and speed.md."""

import re
from pathlib import Path

HERE = Path(__file__).parent
ROW, TOP, BAR = 28, 44, 230


def panel(left, title, values, label):
    yield f'<text x="{left}" y="26" font-weight="600">{title}</text>'
    for row, (name, value) in enumerate(values.items()):
        y, width = TOP + row * ROW, max(1, BAR * value / max(values.values()))
        colour = "#2f6fd0" if name == "docx2md" else "#a9afba"
        yield f'<rect x="{left}" y="{y}" width="{width:.0f}" height="18" fill="{colour}"/>'
        yield f'<text x="{left + width + 6:.0f}" y="{y + 14}">{label.format(value)}</text>'


def draw():
    fidelity, speed = (
        (HERE / f"{n}.md").read_text(encoding="utf-8") for n in ("fidelity", "speed")
    )
    total = re.search(r"Whole, of (\d+)", fidelity)
    times = dict(re.findall(r"^\| corpus[^|]*\| (\w+) [^|]*\| ([\d.]+) \|", speed, re.MULTILINE))
    whole = re.findall(r"^\| (\w+) \d[^|]*\| (\d+) \|", fidelity, re.MULTILINE)
    if not (total and times):
        return
    missed = {n: int(total[1]) - int(w) for n, w in sorted(whole, key=lambda row: -int(row[1]))}
    height = TOP + ROW * len(missed) + 8
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" '
        'font-family="sans-serif" font-size="14" fill="#1f2328">',
        f'<rect width="720" height="{height}" fill="#fff"/>',
        *(f'<text x="12" y="{TOP + n * ROW + 14}">{name}</text>' for n, name in enumerate(missed)),
        *panel(120, f"Documents with a loss, of {total[1]}", missed, "{}"),
        *panel(430, "Seconds to convert them", {n: float(times[n]) for n in missed}, "{:.1f}"),
        "</svg>\n",
    ]
    (HERE / "chart.svg").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    draw()
