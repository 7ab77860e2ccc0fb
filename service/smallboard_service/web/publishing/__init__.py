"""Tables as a static site. docs/formats/sites.md describes its files."""

from smallboard_service.web.publishing.site import publish

__all__ = ["publish"]
