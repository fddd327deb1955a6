"""Many documents at once. `walk` finds them, `run` hands them out, and `tasks` does each."""

from docx2md.batch.batch import Batch
from docx2md.batch.work import Result

__all__ = ["Batch", "Result"]
