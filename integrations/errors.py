"""Errors that the owner reads. Each message is one sentence with the cause and the fix."""


class MastheadError(Exception):
    """Something that the owner can understand and act on."""


class InputError(MastheadError):
    """A file or message cannot be used as it is."""


class ServiceError(MastheadError):
    """A model, site or other service failed or refused."""
