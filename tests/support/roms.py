"""Lets the driver's tests run on the ROMs that `make test-roms` is given."""


def roms_of(config):
    """The options for an `Atari` that a test makes itself."""
    return {"os_rom": config.option.atari_os_rom, "basic_rom": config.option.atari_basic_rom}


def on_either_machine(**options):
    """The OS that is given is an XL's, so the 800 keeps the built-in one."""
    return {**options, "os_rom": None} if options.get("machine") == "800" else options
