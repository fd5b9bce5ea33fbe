"""Turns the [dashboard] settings into Streamlit's OIDC login, or says what is missing."""

import os
import secrets
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.team_settings import (
    CLIENT_SECRET_VARIABLE,
    COOKIE_SECRET_VARIABLE,
    is_loopback,
)
from pipeline.project import Project

SHORTEST_COOKIE_SECRET = 32
_METADATA_PATH = "/.well-known/openid-configuration"


@dataclass(frozen=True)
class Login:
    url: str
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    cookie_secret: str = field(repr=False)

    def for_streamlit(self) -> dict[str, str]:
        return {
            "redirect_uri": f"{self.url}/oauth2callback",
            "server_metadata_url": self.issuer.removesuffix(_METADATA_PATH) + _METADATA_PATH,
            "client_id": self.client_id,
            "client_secret": self.client_secret,
            "cookie_secret": self.cookie_secret,
        }


def login_for(project: Project, host: str) -> Login | None:
    """None only for a dashboard that is meant for this machine alone."""
    team = project.settings.dashboard
    login, has_roles = team.login, bool(team.admins or team.reviewers or team.viewers)
    if login is None:
        reasons = {
            f"Serving on {host} needs": not is_loopback(host),
            "dashboard.url needs": team.url,
            "The roles under [dashboard] need": has_roles,
        }
        if reason := next((words for words, holds in reasons.items() if holds), None):
            raise ChatgaugeError(
                f"{reason} login. Add [dashboard.login] to {SETTINGS_FILE}, with the issuer and "
                "client_id of your OpenID Connect provider. See docs/teams.md."
            )
        return None
    client_secret = _client_secret(project.folder, login.client_secret_file)
    needs = {
        "dashboard.url (the address that people open)": team.url,
        "dashboard.login.issuer": login.issuer,
        "dashboard.login.client_id": login.client_id,
        f"${CLIENT_SECRET_VARIABLE} or dashboard.login.client_secret_file": client_secret,
        "someone in dashboard.admins, reviewers or viewers": has_roles,
    }
    if missing := [name for name, value in needs.items() if not value]:
        raise ChatgaugeError(f"Login is not fully set up. It still needs {'; '.join(missing)}.")
    if find_spec("authlib") is None:
        raise ChatgaugeError("Login needs an extra. Install chatgauge[login].")
    url, issuer, client_id = str(team.url), str(login.issuer), str(login.client_id)
    # A sign-in at one provider or address must not count at the next.
    signing = repr((_cookie_secret(project), url, issuer, client_id))
    return Login(url, issuer, client_id, client_secret, sha256(signing.encode()).hexdigest())


def _client_secret(folder: Path, file: str | None) -> str:
    if file:
        return _read_private(folder / Path(file).expanduser())
    return os.environ.get(CLIENT_SECRET_VARIABLE, "").strip()


def _cookie_secret(project: Project) -> str:
    secret, source = (
        os.environ.get(COOKIE_SECRET_VARIABLE, "").strip(),
        f"${COOKIE_SECRET_VARIABLE}",
    )
    if not secret:
        if not (path := project.data_folder / "cookie-secret").exists():
            path.touch(mode=0o600)
            path.write_text(secrets.token_hex(32), encoding="utf-8")
        secret, source = _read_private(path), str(path)
    if len(secret) < SHORTEST_COOKIE_SECRET:
        raise ChatgaugeError(f"{source} needs at least {SHORTEST_COOKIE_SECRET} random characters.")
    return secret


def _read_private(path: Path) -> str:
    try:
        secret = path.read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeDecodeError):
        raise ChatgaugeError(f"{path} must hold a secret, as readable UTF-8 text.") from None
    if os.name == "posix" and path.stat().st_mode & 0o077:
        raise ChatgaugeError(f"Others on this machine can open {path}. Run chmod 600 on it.")
    return secret
