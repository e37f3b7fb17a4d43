"""Settings: arguments first, then `DOCMIND_*` variables, then `docmind.toml` in the archive's home."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from docmind_assets.errors import DocMindError
from docmind_assets.model.registry import DocumentType

SETTINGS_FILE = "docmind.toml"

ProviderName = Literal["mistral", "gemini", "openai"]
UserPath = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)


class ProviderSettings(Section):
    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    timeout: float = Field(default=60, gt=0)


class LlmSettings(Section):
    mistral: ProviderSettings | None = None
    gemini: ProviderSettings | None = None
    openai: ProviderSettings | None = None
    order: list[ProviderName] = ["mistral", "gemini", "openai"]
    when: Literal["unsure", "always"] = "unsure"
    concurrency: int = Field(default=16, ge=1)
    retries: int = Field(default=2, ge=0)
    token_budget: int = Field(default=2_000_000, ge=0)


class TagRule(Section):
    """Gives `tag` to each document that meets all the conditions stated."""

    tag: str
    contains: list[str] = []
    correspondent: str | None = None
    document_type: DocumentType | None = None


class WebSettings(Section):
    password: SecretStr | None = None
    allowed_hosts: list[str] = []


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DOCMIND_", env_nested_delimiter="__", extra="forbid", hide_input_in_errors=True
    )

    home: UserPath = Field(default_factory=lambda: user_data_path("docmind", appauthor=False))
    folders: list[UserPath] = []
    schedule: str = "0 3 * * *"
    time_zone: str = "UTC"
    own_names: list[str] = []
    language: Literal["en", "de"] = "en"
    tag_rules: list[TagRule] = []
    standing_questions: list[str] = []
    pdf_passwords: list[SecretStr] = []
    workers: int | None = Field(default=None, ge=1)
    worker_timeout: float = Field(default=300, gt=0)
    dask_scheduler: str | None = None
    models_folder: UserPath | None = None
    ocr: Literal["local", "mistral"] = "local"
    mistral_ocr_model: str = "mistral-ocr-latest"
    mistral_ocr_document_annotations: bool = False
    llm: LlmSettings = LlmSettings()
    web: WebSettings = WebSettings()


def load_settings(**given: Any) -> Settings:
    return Settings(**given)
