"""The column types and conditional writes that every feature shares."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any, ClassVar
from uuid import UUID, uuid4

from sqlalchemy import (
    JSON,
    DateTime,
    Dialect,
    Enum,
    Executable,
    MetaData,
    TypeDecorator,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import DeclarativeBase, Session, mapped_column

from earlylook_app.kit.clock import now

Json = dict[str, Any]
Id = Annotated[UUID, mapped_column(primary_key=True, default=uuid4, sort_order=-1)]
Created = Annotated[datetime, mapped_column(default=now)]


class UtcDateTime(TypeDecorator[datetime]):
    """SQLite forgets time zones, so store UTC and put the zone back."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    # Alembic can only alter constraints that have names.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        datetime: UtcDateTime,
        Json: JSON(none_as_null=True),
        list[Json]: JSON(none_as_null=True),
        list[str]: JSON(none_as_null=True),
        StrEnum: Enum(StrEnum, native_enum=False, length=32),
    }


def changed(db: Session, statement: Executable) -> bool:
    """Run a conditional write, and tell whether it met a row."""
    db.flush()
    return db.connection().execute(statement).rowcount > 0


def upsert_into(db: Session, table: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An insert that can be told what to do on a conflict."""
    on_sqlite = db.get_bind().dialect.name == "sqlite"
    return sqlite.insert(table) if on_sqlite else postgresql.insert(table)


def insert_once(db: Session, table: type[Base], **values: object) -> bool:
    """Insert unless the key is taken, which a concurrent retry may just have done."""
    statement = upsert_into(db, table).values(**values).on_conflict_do_nothing()
    return changed(db, statement.execution_options(preserve_rowcount=True))
