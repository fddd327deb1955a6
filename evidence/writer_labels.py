"""Record the list label and outline level that LibreOffice Writer gives each paragraph.

/usr/bin/python3 evidence/writer_labels.py CORPUS OUT.json

This needs the Python that has LibreOffice's `uno` module (Debian: python3-uno). fidelity.py reads
the result as CORPUS/writer.json.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.uno import Exception as UnoException


def desktop(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(120):
        try:
            context = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.5)
        else:
            return context.ServiceManager.createInstance("com.sun.star.frame.Desktop")
    raise SystemExit("LibreOffice did not start")


def labelled(text):
    blocks = text.createEnumeration()
    while blocks.hasMoreElements():
        block = blocks.nextElement()
        if block.supportsService("com.sun.star.text.TextTable"):
            for name in block.getCellNames():
                yield from labelled(block.getCellByName(name))
        elif block.ListLabelString or block.OutlineLevel:
            yield block.ListLabelString, block.OutlineLevel, block.String[:60]


def main():
    corpus, out = map(Path, sys.argv[1:])
    pipe, found = f"pipe,name=labels{os.getpid()};urp;", {}
    with tempfile.TemporaryDirectory() as profile:
        settings = f"-env:UserInstallation={Path(profile).as_uri()}"
        with subprocess.Popen(["soffice", "--headless", settings, f"--accept={pipe}"]):
            office = desktop(pipe)
            flags = tuple(PropertyValue(Name=name, Value=True) for name in ("Hidden", "ReadOnly"))
            for path in sorted(corpus.resolve().glob("*/*.do[ct][xm]")):
                try:
                    document = office.loadComponentFromURL(path.as_uri(), "_blank", 0, flags)
                except UnoException:
                    continue
                if document:
                    found[f"{path.parent.name}/{path.name}"] = list(labelled(document.Text))
                    document.close(True)
            office.terminate()
    out.write_text(json.dumps(found, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    main()
