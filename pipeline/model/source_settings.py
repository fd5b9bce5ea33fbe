"""The [source] section: how to read files, and where to fetch conversations from."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from pipeline.model.section import Section, Text

# What a table's column can hold, each with the words that explain it to the user.
FIELDS = {
    "id": "the conversation's id",
    "sender": "who sent the message",
    "text": "the message",
    "transcript": "the whole conversation",
    "question": "what the user said",
    "answer": "what the assistant replied",
    "at": "the time of the row",
    "date": "the date, if the time has none",
    "started_at": "when the conversation began",
    "sequence": "the row's number within its conversation",
    "user_id": "the user's id",
    "agent": "the assistant's name",
    "model": "the model",
    "task_id": "the task's id",
    "system": "the system prompt",
    "tool_name": "the tool that was called",
    "tool_call_id": "the tool call's id",
}
# `human` is a person on the support side, and `note` is what the user never saw.
ROLES = ("user", "assistant", "human", "system", "tool", "note")


def _listed(names: object) -> object:
    """One name may stand without brackets, and a sender that is a number without quotes."""
    listed = names if isinstance(names, list | tuple) else [names]
    return [str(name) if isinstance(name, int) else name for name in listed]


Names = Annotated[tuple[Text, ...], BeforeValidator(_listed)]
Key = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]


class SourceSettings(Section):
    day_first: bool | None = None
    columns: dict[Key, str] = {}  # "" says that no column holds the field
    roles: dict[Key, Names] = {}
    outcomes: Names = ()
    url: Text | None = Field(default=None, repr=False)  # it may hold a password
    url_env: Text | None = None
    query: Text | None = None
    cursor: Text | None = None

    @field_validator("columns")
    @classmethod
    def _names_fields(cls, columns: dict[str, str]) -> dict[str, str]:
        if unknown := [field for field in columns if field not in FIELDS]:
            raise ValueError(
                f'{unknown[0]} is not a field. Write field = "Column", where the field is one of '
                + ", ".join(FIELDS)
            )
        return columns

    @field_validator("roles")
    @classmethod
    def _gives_each_sender_one_role(
        cls, roles: dict[str, tuple[str, ...]]
    ) -> dict[str, tuple[str, ...]]:
        role_of: dict[str, str] = {}
        for role, names in roles.items():
            if role not in ROLES:
                raise ValueError(f'write role = ["Sender"], with a role of {", ".join(ROLES)}')
            for name in names:
                if (other := role_of.setdefault(name.casefold(), role)) != role:
                    raise ValueError(f"a sender is listed under both {other} and {role}")
        return roles

    @model_validator(mode="after")
    def _is_a_whole_sql_source(self) -> Self:
        if self.url and self.url_env:
            raise ValueError("give url or url_env, not both")
        if (self.url or self.url_env or self.cursor) and not self.query:
            raise ValueError("a SQL source needs a query")
        if self.query and not (self.url or self.url_env):
            raise ValueError("a SQL source needs url, or url_env to name a variable that holds it")
        return self

    @property
    def is_sql(self) -> bool:
        return self.query is not None
