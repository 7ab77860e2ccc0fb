from support.samples import sample  # noqa: F401
