"""The settings that parsing reads."""

from docmind_assets.settings import Settings


def passwords_of(settings: Settings) -> list[str]:
    return [password.get_secret_value() for password in settings.pdf_passwords]


def ocr_settings(settings: Settings) -> list[object]:
    return [settings.mistral_ocr_model, settings.mistral_ocr_document_annotations] if settings.ocr != "local" else []
