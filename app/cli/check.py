"""`wordlikeness check`."""

import click

from wordlikeness.cli.database import open_session
from wordlikeness.cli.streams import print_result, say
from wordlikeness.launch.checks import check_launch
from wordlikeness.launch.site import split_address
from wordlikeness.models.errors import UserError
from wordlikeness.settings import Settings

NOT_ALL_CHECKED = 3  # 1 is a failure, and 2 a mistake in the command


@click.command()
@click.argument("url")
def check(url: str) -> None:
    """Test what goes wrong on a first day. URL is a study's link, or the server's address."""
    address, slug = split_address(url)
    findings = check_launch(open_session(), Settings.from_environment(), address, slug)
    for finding in findings:
        outcome = "FAILED" if finding.outcome == "failed" else finding.outcome
        subject = f"{finding.check} ({finding.study})" if finding.study else finding.check
        print_result(f"{outcome:<12}{subject}: {finding.message}\n")
    if failed := sum(finding.outcome == "failed" for finding in findings):
        raise UserError(f"Not ready to launch. Checks that failed: {failed}.")
    if any(finding.outcome == "not checked" for finding in findings):
        say("Nothing failed, but some checks could not be made from here.")
        raise SystemExit(NOT_ALL_CHECKED)
