"""Build a made-up accession, whose audit is the picture in docs/audit.md.

python examples/build_accession.py DIR
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from build_docx import EXAMPLE, docx, p, r, relationships


def dated(body, year):
    kinds = {"officeDocument": "word/document.xml", "core-properties": "core.xml"}
    core = f"<c><creator>Example Clerk</creator><modified>{year}-03-01T09:00:00Z</modified></c>"
    listed = relationships(*((kind, kind, target) for kind, target in kinds.items()))
    return docx(body, extra={"_rels/.rels": listed, "core.xml": core})


BLACKED_OUT = r("the pilot of the ferry", '<w:highlight w:val="black"/>')
FILES = {
    **{f"minutes/{n}.docx": dated(p(f"Meeting {n}"), 2018 + n * n % 7) for n in range(1, 19)},
    "complaint.docx": dated(p(r("Reported by ") + BLACKED_OUT), 2023),
    "handbook.docx": EXAMPLE.read_bytes(),
    "handbook.bak": EXAMPLE.read_bytes(),
    "tariff.docx": EXAMPLE.read_bytes()[:2000],
    "chart.pdf": b"%PDF-1.4\n",
    "readme.txt": b"From the harbour office.\n",
}
for name, data in FILES.items():
    (path := Path(sys.argv[1], name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
