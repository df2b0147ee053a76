"""The OpenAI-compatible language model that an operator may name for drafting rules."""

import os
from dataclasses import dataclass, field

TIMEOUT_SECONDS = 60


class EndpointError(Exception):
    """The model gave no answer. Experts see the message, so it holds neither the address nor the key."""


@dataclass(frozen=True)
class Endpoint:
    url: str  # up to and including /v1
    model: str = ""
    key: str = field(default="", repr=False)

    @classmethod
    def from_environment(cls) -> "Endpoint | None":
        url, model, key = (
            os.environ.get(f"CLAUDETTE_RULES_{name}", "").strip() for name in ("ENDPOINT", "MODEL", "KEY")
        )
        return cls(url, model, key) if url else None

    def complete(self, messages: list[dict[str, str]]) -> str:
        """Sends no temperature and no length: newer models refuse both, and every server has defaults."""
        import httpx

        try:
            response = httpx.post(
                f"{self.url.rstrip('/').removesuffix('/chat/completions')}/chat/completions",
                json={"model": self.model, "messages": messages},
                headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
                timeout=TIMEOUT_SECONDS,
            )
            return str(response.raise_for_status().json()["choices"][0]["message"]["content"] or "")
        except httpx.HTTPStatusError as error:
            cause = f"answered with status {error.response.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = f"could not be reached ({type(error).__name__})"
        except (ValueError, LookupError, TypeError):
            cause = "did not answer as an OpenAI-compatible server does"
        raise EndpointError(
            f"The language model {cause}. The operator can check the CLAUDETTE_RULES_ settings."
        )
