from pydantic import Field, SecretStr, field_validator

from pipeline.model.section import Section


class AlertSettings(Section):
    urls: tuple[SecretStr, ...] = ()
    url_envs: tuple[str, ...] = ()
    dashboard_url: str = ""
    send_within_days: int = Field(default=14, ge=1, le=3650)

    @field_validator("urls", "url_envs", mode="before")
    @classmethod
    def _one_or_many(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given

    @field_validator("url_envs")
    @classmethod
    def _are_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        # They are printed, so a URL that was put here by mistake must not get that far.
        if not all(name.isidentifier() for name in names):
            raise ValueError('takes the names of environment variables, such as "SLACK_URL"')
        return names

    @field_validator("dashboard_url")
    @classmethod
    def _is_a_web_address(cls, url: str) -> str:
        if url and not url.startswith(("http://", "https://")):
            raise ValueError("must be an address such as https://chatgauge.example.com")
        return url.rstrip("/")
