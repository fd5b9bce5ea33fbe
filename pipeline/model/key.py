from dataclasses import dataclass, field
from hashlib import blake2b

DIGEST_BYTES = 12


@dataclass(frozen=True)
class Key:
    """The project's secret. Without it, nobody can test a guess against a stored hash."""

    secret: bytes = field(repr=False)

    def digest(self, purpose: str, text: str) -> bytes:
        """Hash `text`. Digests made for different purposes (16 bytes at most) never match."""
        return blake2b(
            text.encode(), key=self.secret, person=purpose.encode(), digest_size=DIGEST_BYTES
        ).digest()

    def user(self, user_id: str) -> str:
        """What is stored in place of the export's id."""
        return self.digest("user", user_id).hex()
