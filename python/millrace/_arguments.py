"""Checks of the arguments that several calls take."""

from numbers import Real


def whole_number(name: str, value: float, least: int = 1, most: int = 2**32 - 1) -> int:
    """Also takes a float that is whole, such as 1e6."""
    if not (isinstance(value, Real) and least <= value <= most and value == int(value)):
        raise ValueError(f"`{name}` must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def particle_count(particles: float | None) -> int | None:
    return None if particles is None else whole_number("particles", particles)


def device_name(device: str | int | None) -> str | None:
    return None if device is None else str(device)
