"""One way to run a task over any number of documents: in this process, in workers, or on Dask."""

from docx2md.batch.batch import Batch
from docx2md.batch.work import Result

__all__ = ["Batch", "Result"]
