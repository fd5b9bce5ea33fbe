"""Imports labels, verdicts, surveys and intents. A row may arrive before its conversation.

`name` is what the file is called in messages, where that is not its path.
"""

from pipeline.jobs.imports.intents import import_intents
from pipeline.jobs.imports.ratings import import_labels, import_surveys, import_verdicts

__all__ = ["import_intents", "import_labels", "import_surveys", "import_verdicts"]
