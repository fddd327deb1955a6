"""Do real documents make a site with no broken link, and chunks that fit a model?

python evidence/publishing.py --corpus DIR
"""

import argparse
import io
import random
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

import lxml.html
from huggingface_hub import hf_hub_download

import docx2md

MODEL, LIMIT, EDITS = "sentence-transformers/all-MiniLM-L6-v2", 256, 3
GUIDE = Path(__file__).parents[1] / "docs/publishing.md"
WORD = re.compile(r"[^\W\d_]{2,}")


def site(corpus):
    """With the configuration that the manual gives."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        settings = re.search(r"```yaml\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[1]
        (folder / "mkdocs.yml").write_text(settings + "validation: {anchors: warn}\n")
        batch = docx2md.Batch(profile=docx2md.Profile("readable", dialect="mkdocs"))
        how = {"out_dir": folder / "docs", "assets_dir": folder / "docs/assets", "split": 1}
        made = sum(each.status == "ok" for each in batch.convert(corpus, **how))
        command = [sys.executable, "-m", "mkdocs", "build", "-f", folder / "mkdocs.yml"]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        pages = [lxml.html.parse(each) for each in (folder / "site").rglob("index.html")]
        tops = Counter(len(page.xpath("//article//h1")) for page in pages)
    yield "Documents, and their pages under `--split 1`", f"{made}, {len(pages)}"
    yield "Pages with other than one top heading", tops.total() - tops[1]
    yield "Links, anchors and pictures that MkDocs cannot find", said.count("WARNING")


def rewritten(path, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, change(data) if name == "word/document.xml" else data)
    return buffer.getvalue()


def chunks(paths, count):
    def cut(source):
        return docx2md.open(source, profile="readable").chunks(max_tokens=LIMIT, count=count)

    def edit(xml):
        word = chance.choice([*re.finditer(rb"<w:t(?: [^>]*)?>[^<&]*? ([a-z]{3,}) ", xml)])
        return xml[: word.start(1)] + b"harbourmaster" + xml[word.end(1) :]

    sizes, lost, total, changed, chance = [], 0, 0, [], random.Random(1)
    for path in paths:
        texts = [each.embed_text for each in cut(path)]
        sizes += map(count, texts)
        # Against the default profile's own paragraphs, which no chunker has touched.
        shown = {w for each in docx2md.open(path).observe("text") for w in WORD.findall(each.text)}
        whole = "".join("".join(texts).split())
        lost, total = lost + sum(word not in whole for word in shown), total + len(shown)
        for _ in range(EDITS if len(texts) > 10 else 0):
            try:
                changed.append(len({e.embed_text for e in cut(rewritten(path, edit))} - {*texts}))
            except IndexError:  # It has no such word.
                break
    yield (
        f"Chunks, and those over {LIMIT} tokens",
        f"{len(sizes):,}, {sum(n > LIMIT for n in sizes)}",
    )
    yield "Distinct words, and those in no chunk", f"{total:,}, {lost}"
    few = sum(number <= 2 for number in changed)
    yield "Edits of one word that change at most two chunks", f"{few} of {len(changed)}"


def growth(paths, count):
    path = sorted(paths, key=lambda each: len(docx2md.to_markdown(each)))[len(paths) * 3 // 4]
    body = re.compile(rb"(?s)(?<=<w:body>).*(?=<w:sectPr)")

    def seconds(times):
        data = rewritten(path, lambda xml: body.sub(lambda found: found[0] * times, xml))
        start = time.process_time()
        docx2md.open(data, profile="readable").chunks(max_tokens=LIMIT, count=count)
        return time.process_time() - start

    once, tenfold = (min(seconds(times) for _ in range(3)) for times in (1, 10))
    yield "Time to chunk a document ten times as long", f"{tenfold / once:.1f} times"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    corpus = parser.parse_args().corpus
    paths = sorted(corpus.glob("*/*.docx"))
    count = docx2md.TokenCounter(hf_hub_download(MODEL, "tokenizer.json"))
    print("| Measure | Result |\n|---|---|")
    for measure, result in (*site(corpus), *chunks(paths, count), *growth(paths, count)):
        print(f"| {measure} | {result} |")


if __name__ == "__main__":
    main()
