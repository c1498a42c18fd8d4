from argparse import ArgumentParser, RawTextHelpFormatter


def create_parser(description: str | None) -> ArgumentParser:
    """Preserves the line breaks in description, which contains example commands."""
    return ArgumentParser(description=description, formatter_class=RawTextHelpFormatter)
