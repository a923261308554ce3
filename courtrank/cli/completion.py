"""completion: the shell's script."""

import click
from click.shell_completion import get_completion_class


@click.command(epilog='Example: eval "$(courtrank completion bash)"')
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that turns on tab completion."""
    kind = get_completion_class(shell)
    assert kind
    print(kind(context.find_root().command, {}, "courtrank", "_COURTRANK_COMPLETE").source())
