"""Files that lie beside exports of conversations, and are told for what they are."""

from pipeline.ingest.documents.place import Place, WrongExport
from pipeline.ingest.documents.values import Record


def read(record: Record, place: Place) -> None:
    if "custom_id" in record and ("url" in record or "response" in record):
        raise WrongExport(place, "an OpenAI Batch API file, not an export of conversations.")
    if "messages" in record:
        return
    is_score = record.keys() <= {"conversation_id", "score", "comment", "created_at", "rated_at"}
    if "score" in record and ("survey_type" in record or is_score):
        raise WrongExport(place, "a file of survey answers: use chatgauge import surveys.")
    if record.keys() >= {"conversation_id", "metric", "value"}:
        raise WrongExport(place, "a file of ratings: use chatgauge import labels, or verdicts.")
