"""The `wordlikeness` command. Each subcommand's module is imported only when it is asked for."""

from importlib import import_module
from typing import Any

import click

from wordlikeness.api.messages import in_command
from wordlikeness.models import __version__
from wordlikeness.models.errors import UserError

# Each is the attribute of that name in the module of that name.
COMMANDS = (
    "serve",
    "check",
    "study",
    "predict",
    "compare",
    "regress",
    "learn",
    "stimuli",
    "languages",
    "transcribe",
    "account",
    "backup",
    "restore",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"wordlikeness.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with in_command():
                return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(__version__, prog_name="wordlikeness")
def main() -> None:
    """Collect non-word judgements and compare them with phonotactic models."""
