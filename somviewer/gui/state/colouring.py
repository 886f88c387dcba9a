"""The layer that the document map is coloured by."""

from somviewer.errors import SomviewerError
from somviewer.explore import layers
from somviewer.gui.state.parts import Colouring
from somviewer.gui.state.store import Store
from somviewer.gui.state.view import ViewState
from somviewer.progress import Progress


def keep_coloured(store: Store) -> None:
    def tell() -> None:
        if (colouring := store.view.colouring) and colouring.problem:
            store.announced.emit(colouring.problem)

    store.derive("colouring", _needs, _colouring)
    store.watch(store, tell, "colouring")


def _needs(view: ViewState) -> object:
    wanted = view.colour_by
    if not view.model or wanted == "density":
        return None
    field = wanted if isinstance(wanted, str) else wanted.field
    return view.model, wanted, view.needs_of(field), field != wanted and view.dividing


def _colouring(view: ViewState, _: Progress) -> Colouring:
    assert view.annotated
    wanted = view.colour_by
    try:
        if isinstance(wanted, str):
            return Colouring(view.annotated.layer(wanted))
        difference = view.annotated.difference(wanted.field, wanted.first, wanted.second)
    except SomviewerError as problem:  # such as a group that is empty, while the user still picks
        return Colouring(None, problem=str(problem))
    calm = "" if difference.leanings.any() else "No cell differs by more than chance explains"
    return Colouring(layers.of_difference(difference), difference, calm)
