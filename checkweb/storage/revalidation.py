"""Ask whether a stored page has changed, and reuse it if it has not."""

from checkweb.model.visit import Request, Visit, Visitor, variant_of
from checkweb.storage.store import Store


class Revalidating:
    def __init__(self, visitor: Visitor, store: Store) -> None:
        self._visitor, self._store = visitor, store

    async def visit(self, request: Request) -> Visit:
        stored = self._store.visit(request.url) if request.reading == "links" else None
        if stored is None or not stored.validator or (stored.variant and stored.variant != variant_of(request.headers)):
            return await self._visitor.visit(request)
        visit = await self._visitor.visit(request._replace(headers=request.headers + stored.validator))
        if visit.status != 304:
            return visit
        return visit._replace(
            status=stored.status,
            content_type=stored.content_type,
            size=stored.size,
            validator=stored.validator,
            variant=stored.variant,
            document=self._store.saved_document(request.url),
            unchanged=True,
        )

    async def close(self) -> None:
        await self._visitor.close()
