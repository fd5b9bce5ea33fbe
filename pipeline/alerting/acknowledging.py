"""To acknowledge an alert is to accept its level. A further fall is a new alert."""

from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.reports.alerts.report import Alert, alerts, recognise
from pipeline.reports.view import View
from pipeline.store.alerts import read_known, save_acknowledgement, save_known


def acknowledge(view: View, id_: str, by: str | None) -> Alert:
    """By None, it is opened again."""
    found = alerts(view, Filters())[::-1]
    ids = [alert.id for alert in found]
    if id_ not in ids:
        raise ChatgaugeError(
            f"There is no alert {id_}. New data can change an id: "
            f"{view.project.command('report alerts')} lists them."
        )
    position = ids.index(id_)
    with view.project.store.write() as connection:
        row = recognise(found, read_known(connection))[position]
        known = save_known(connection, row.id if row else None, found[position], is_due=False)
        save_acknowledgement(connection, known, by)
    return found[position]
