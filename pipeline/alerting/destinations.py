"""Where alerts go. A destination's URL is a secret, so it is known by the setting that gave it."""

import os
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

from pipeline.model.alert_settings import AlertSettings

_WEBHOOKS = {"http": "json", "https": "jsons"}


@dataclass(frozen=True)
class Destination:
    name: str
    url: str = field(repr=False)

    def send(self, title: str, body: str) -> str | None:
        """Return why it failed, if it did. Apprise's own words could quote the URL."""
        if not self.url:
            return "it is empty or not set"
        from apprise import Apprise, AppriseAsset, NotifyFormat, NotifyType

        # Its logo would be fetched from the web by whoever reads the message.
        asset = AppriseAsset(
            app_id="chatgauge", app_desc="chatgauge", image_url_mask="", image_url_logo=""
        )
        service = Apprise(asset=asset)
        try:
            is_known = service.add(self.url) or service.add(_as_webhook(self.url))
        except ValueError:
            is_known = False
        if not is_known:
            return "it is not the URL of a known service; docs/alerts.md has examples"
        if not service.notify(body, title, NotifyType.WARNING, body_format=NotifyFormat.TEXT):
            return "the service refused it or did not answer"
        return None


def destinations(settings: AlertSettings) -> list[Destination]:
    written = (
        Destination(f"entry {number} of alerts.urls", url.get_secret_value().strip())
        for number, url in enumerate(settings.urls, 1)
    )
    named = (
        Destination(f"${name}", os.environ.get(name, "").strip()) for name in settings.url_envs
    )
    return [*written, *named]


def _as_webhook(url: str) -> str:
    """A plain web address gets the alert as JSON. A minus tells Apprise to pass a parameter on."""
    parts = urlsplit(url)
    query = urlencode([(f"-{name}", value) for name, value in parse_qsl(parts.query)])
    return parts._replace(scheme=_WEBHOOKS.get(parts.scheme, parts.scheme), query=query).geturl()
