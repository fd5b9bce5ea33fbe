"""The [dashboard] settings: where it listens, how people sign in, and who has which role."""

import re
import time
from collections.abc import Mapping
from ipaddress import ip_address
from typing import Annotated, Literal, NamedTuple
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, field_validator

from pipeline.model.section import Section, Text

Role = Literal["viewer", "reviewer", "admin"]
ROLES: tuple[Role, ...] = ("viewer", "reviewer", "admin")  # each may do what those before it may

CLIENT_SECRET_VARIABLE = "CHATGAUGE_CLIENT_SECRET"
COOKIE_SECRET_VARIABLE = "CHATGAUGE_COOKIE_SECRET"
# The fault itself could quote the settings to a stranger.
UNREADABLE_ROLES = "The settings have a fault. On the server, chatgauge status names it."


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _secure_address(url: str) -> str:
    """As a browser writes it, since sign-ins are matched against it letter by letter."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if parts.scheme not in ("http", "https") or not host or parts.port == 0:
        raise ValueError("must be an address such as https://quality.example.com")
    if parts.scheme == "http" and not is_loopback(host):
        raise ValueError("must start with https://, or others on the network could read sign-ins")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("must hold no password, ? or #")
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return (
        f"{parts.scheme}://{parts.netloc.lower().removesuffix(usual_port)}{parts.path.rstrip('/')}"
    )


def _folded(email: str) -> str:
    # Lowering turns a few other letters into ASCII ones, and so one person into another.
    return email.lower() if email.isascii() else email


def _email_or_domain(entry: str) -> str:
    if not re.fullmatch(r"[^@\s*,]*@[^@\s*,]+", entry):
        raise ValueError('must be an email address, or a whole domain such as "@example.com"')
    return _folded(entry)


Address = Annotated[Text, AfterValidator(_secure_address)]
People = tuple[Annotated[Text, AfterValidator(_email_or_domain)], ...]


class Visitor(NamedTuple):
    email: str = ""
    role: Role | None = None
    refusal: str = ""  # why there is no role

    def may(self, role: Role) -> bool:
        return self.role is not None and ROLES.index(self.role) >= ROLES.index(role)


class LoginSettings(Section):
    issuer: Address | None = None
    client_id: Text | None = None
    client_secret: object = Field(default=None, exclude=True)
    client_secret_file: Text | None = None
    verified_claim: Text = "email_verified"
    session_hours: float = Field(default=24, gt=0, le=720)

    @field_validator("client_secret")
    @classmethod
    def _is_kept_elsewhere(cls, _: object) -> None:
        raise ValueError(
            f"does not belong in this file; set ${CLIENT_SECRET_VARIABLE} or client_secret_file"
        )


class DashboardSettings(Section):
    """Whether the parts add up is checked when the dashboard starts: it must not stop a run."""

    host: Text = "127.0.0.1"
    url: Address | None = None
    login: LoginSettings | None = None
    admins: People = ()
    reviewers: People = ()
    viewers: People = ()

    def visitor(self, claims: Mapping[str, object]) -> Visitor:
        """Who these claims of the provider show, on a dashboard that needs login."""
        if self.login is None:
            return Visitor(refusal="Login is not set up, so nobody is let in.")
        issued_at = claims.get("iat")
        if claims.get("is_logged_in") is not True or not isinstance(issued_at, int | float):
            return Visitor(refusal="Sign in to see this dashboard.")
        if time.time() - issued_at > self.login.session_hours * 3600:
            return Visitor(refusal="Your sign-in has run out. Sign in again.")
        if not isinstance(email := claims.get("email"), str) or "@" not in email[1:]:
            return Visitor(refusal="Your sign-in came with no email address, so it has no role.")
        email = _folded(email)
        if str(claims.get(self.login.verified_claim)).lower() != "true":
            return Visitor(email, None, f"Your sign-in provider has not verified {email}.")
        if role := self._role(email) or self._role(email[email.rindex("@") :]):
            return Visitor(email, role)
        return Visitor(email, None, f"{email} has no role here. Ask whoever runs this dashboard.")

    def _role(self, entry: str) -> Role | None:
        lists = zip(ROLES[::-1], (self.admins, self.reviewers, self.viewers), strict=True)
        return next((role for role, people in lists if entry in people), None)
