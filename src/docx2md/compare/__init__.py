"""What changed between two versions of a document: first which blocks, then which words."""

from docx2md.compare.breakage import BrokenReference
from docx2md.compare.changes import Change, Side
from docx2md.compare.comparison import Diff, diff

__all__ = ["BrokenReference", "Change", "Diff", "Side", "diff"]
