"""Ask whether a stored page has changed, and reuse it if it has not."""

from typing import TYPE_CHECKING

from checkweb.model.visit import Request, Visit, Visitor, variant_of
from checkweb.storage.rows import as_headers

if TYPE_CHECKING:
    from checkweb.storage.state import State


class Revalidating:
    def __init__(self, visitor: Visitor, state: "State") -> None:
        self._visitor, self._state = visitor, state

    async def visit(self, request: Request) -> Visit:
        stored = self._state.revalidable(request.url) if request.reading == "links" else None
        if stored is None or (stored.variant and stored.variant != variant_of(request.headers)):
            return await self._visitor.visit(request)
        validator = as_headers(stored.validator)
        visit = await self._visitor.visit(request._replace(headers=request.headers + validator))
        if visit.status != 304:
            return visit
        return visit._replace(
            status=stored.status,
            content_type=stored.content_type,
            size=stored.size,
            validator=validator,
            variant=stored.variant,
            document=self._state.saved_document(request.url),
            unchanged=True,
        )

    async def close(self) -> None:
        await self._visitor.close()
