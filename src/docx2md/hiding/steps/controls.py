"""Content controls (§17.5.2) and form fields (§17.16.17): their data, and what was not chosen."""

from docx2md.hiding import edits
from docx2md.hiding.sweep import STORIES, Sweep
from docx2md.opc.xml import Element
from docx2md.wml.vocabulary import VAL, W, child, integer, value


def bound_values(sweep: Sweep) -> None:
    """Without its data a control shows the text that it stores, so that has to be made current."""
    for element in sweep.trace.stale:
        old, new = element.text or "", "".join(r.text for r in sweep.trace.runs.get(element, ()))
        settings = child(next(element.iterancestors(W + "sdt"), None), W + "sdtPr")
        if settings is None or not edits.is_attached(element):
            continue
        prompt = child(settings, W + "showingPlcHdr")
        if not sweep.words.has_phrase(old) and prompt is None:
            sweep.takes("unseen_content", element, f"a control's earlier text: {old}")
        element.text = ""
        if element not in sweep.withheld:
            edits.set_text(element, new)
    for element in sweep.trace.stale:
        for control in element.iterancestors(W + "sdt"):
            if (prompt := child(child(control, W + "sdtPr"), W + "showingPlcHdr")) is not None:
                edits.remove(prompt)


def controls(sweep: Sweep) -> None:
    for settings in sweep.elements(W + "sdtPr", kinds=STORIES):
        control = settings.getparent()
        edits.remove_all(settings, W + "placeholder", "{*}dataBinding")
        shown = "" if control is None else edits.text_in([control]).strip()
        for choices in settings.iter(W + "dropDownList", W + "comboBox"):
            choices.attrib.clear()
            _keep_choice(sweep, choices, shown)
        for date in settings.iter(W + "date"):
            date.attrib.clear()  # It may have a time, or be another than the one that is shown.
    for choices in sweep.elements(W + "ddList"):
        setting = child(choices, W + "result")
        index = integer(value(child(choices, W + "default") if setting is None else setting)) or 0
        entries = choices.findall(W + "listEntry")
        others = [each for at, each in enumerate(entries) if at != index]
        if others and sweep.takes("unseen_content", choices, _unchosen(others, VAL)):
            choices[:] = entries[index : index + 1]


def _keep_choice(sweep: Sweep, choices: Element, shown: str) -> None:
    def text(item: Element) -> str:
        return item.get(W + "displayText") or item.get(W + "value", "")

    others = [each for each in choices if text(each).strip() != shown]
    telling = [each for each in others if text(each) not in ("", "Choose an item.")]
    if telling and not sweep.takes(
        "unseen_content", choices, _unchosen(telling, W + "displayText")
    ):
        return
    choices[:] = [each for each in choices if text(each).strip() == shown][:1]
    for item in choices:
        if sweep.words.lacks(stored := item.get(W + "value", "")):
            sweep.takes("unseen_content", choices, f"the value behind a choice: {stored}")
        item.set(W + "value", text(item))


def _unchosen(entries: list[Element], key: str) -> str:
    return "not chosen: " + ", ".join(
        each.get(key) or each.get(W + "value", "") for each in entries
    )
