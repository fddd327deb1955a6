"""A markitdown plug-in that takes over Word files: `markitdown --use-plugins file.docx`."""

import warnings
from typing import Any, BinaryIO

from markitdown import DocumentConverter, DocumentConverterResult, MarkItDown, StreamInfo

import docx2md

__plugin_interface_version__ = 1

_EXTENSIONS = (".docx", ".docm", ".dotx", ".dotm")
_MEDIA_TYPES = (
    "application/vnd.openxmlformats-officedocument.wordprocessingml.",
    "application/vnd.ms-word.",
)


class Docx2mdConverter(DocumentConverter):
    def accepts(self, file_stream: BinaryIO, stream_info: StreamInfo, **kwargs: Any) -> bool:
        by_type = (stream_info.mimetype or "").lower().startswith(_MEDIA_TYPES)
        return by_type or (stream_info.extension or "").lower() in _EXTENSIONS

    def convert(
        self, file_stream: BinaryIO, stream_info: StreamInfo, **kwargs: Any
    ) -> DocumentConverterResult:
        profile = kwargs.get("docx2md_profile", "default")
        try:
            with docx2md.open(file_stream, profile=profile) as document:
                title = document.observe("metadata")[0].core.get("title")
                return DocumentConverterResult(document.markdown(), title=title or None)
        except docx2md.Error as error:  # markitdown would try its other converters without a word.
            said = f"docx2md declined this file, so any result is another converter's: {error}"
            warnings.warn(said, RuntimeWarning, stacklevel=1)
            raise


def register_converters(markitdown: MarkItDown, **kwargs: Any) -> None:
    # A lower priority goes first, and markitdown's own DOCX converter has 0.
    markitdown.register_converter(Docx2mdConverter(), priority=-1.0)
