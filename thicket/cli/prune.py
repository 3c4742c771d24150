"""`thicket prune`: erase the stored texts that no indexed corpus or collection holds."""

from typing import Annotated

import typer

from ..errors import InputError
from . import options
from .console import progress, tell


def prune(
    forget: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Also erase what only this corpus or collection holds. Repeatable."
        ),
    ] = None,
    unowned: Annotated[
        bool,
        typer.Option("--unowned", help="Also erase what was indexed with no owner, or by release 0.1.0."),
    ] = False,
    only_list: Annotated[
        bool, typer.Option("--list", help="Erase nothing; show who holds how many texts.")
    ] = False,
    store: options.Store = None,
) -> None:
    """Erase the stored texts that no indexed corpus or collection holds any more."""
    if only_list and (forget or unowned):
        raise InputError("--list erases nothing. Give it alone, or leave it out.")

    from ..analysis.store import Store
    from ..explain.render import one_line
    from ..retrieval import pruning

    stored = Store(store)
    folder = stored.path.parent
    if store and not folder.is_dir():
        raise InputError(f"There is no store at {folder}. Check --store.")
    if not only_list:
        with progress("Pruning"):
            erased, dropped = pruning.prune(stored, forget or (), unowned=unowned)
        for holder in dropped:
            tell(f"Forgot {one_line(holder.name)}{', which is gone' if holder.gone else ''}.")
        tell(f"Erased {erased:,} texts from {folder}.")
    left = pruning.holders(stored)
    for holder in left.named:
        state = "  (gone)" if holder.gone else "  (place unknown)" if holder.untraceable else ""
        print(f"{holder.texts:>11,}  {one_line(holder.name)}{state}")
    if left.unowned:
        print(f"{left.unowned:>11,}  (no owner)")
    if left.unowned or any(holder.untraceable for holder in left.named):
        tell(
            "Nothing shows whether the texts with no owner or place are still needed. Index what you use "
            "again, and 'thicket prune --unowned' erases the rest."
        )
