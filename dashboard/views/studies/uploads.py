from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from streamlit.runtime.uploaded_file_manager import UploadedFile

from pipeline.model.errors import ChatgaugeError


@contextmanager
def on_disk(uploads: Sequence[UploadedFile]) -> Iterator[tuple[Path, ...]]:
    """Raw text is on disk only meanwhile. Errors name the files as the user does."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{n}{Path(upload.name).suffix}") for n, upload in enumerate(uploads)]
        for path, upload in zip(paths, uploads, strict=True):
            path.write_bytes(upload.getbuffer())
        try:
            yield tuple(paths)
        except ChatgaugeError as error:
            message = str(error)
            for path, upload in zip(paths, uploads, strict=True):
                message = message.replace(str(path), upload.name)
            raise ChatgaugeError(message) from None
