"""One statement, the same answer from each engine. Queries mean what they mean in DuckDB."""

from typing import Any

from sqlalchemy import ClauseElement, Compiled, Dialect, Double, Float, ScalarSelect, cast
from sqlalchemy.dialects.postgresql.base import PGCompiler, PGDialect, PGTypeCompiler
from sqlalchemy.sql import operators

UNICODE = '"und-x-icu"'  # a collation of PostgreSQL's

# Standard SQL, where ClickHouse's defaults depart from it.
CLICKHOUSE_SETTINGS = {
    "aggregate_functions_null_for_empty": 1,
    "cast_keep_nullable": 1,
    "join_use_nulls": 1,
    "prefer_column_name_to_alias": 1,
    "union_default_mode": "DISTINCT",
    "session_timezone": "UTC",
    "output_format_arrow_string_as_string": 1,
    "max_query_size": 64 << 20,  # for long lists of ids
    "max_ast_elements": 1_000_000,
    "max_expanded_ast_elements": 10_000_000,
}


def compiled_for(dialect: Dialect, statement: ClauseElement) -> Compiled:
    return statement.compile(dialect=dialect, compile_kwargs={"render_postcompile": True})


class _DoubleTypes(PGTypeCompiler):
    def visit_FLOAT(self, type_: Any, **kw: Any) -> str:
        return "DOUBLE PRECISION"

    def visit_NUMERIC(self, type_: Any, **kw: Any) -> str:
        return "DOUBLE PRECISION"


class _Dialect(PGDialect):
    """PostgreSQL's own dialect is silently wrong here: it rounds divisors and has 32-bit floats."""

    div_is_floordiv = False
    type_compiler_cls = _DoubleTypes


class _Compiler(PGCompiler):
    functions: dict[str, str] = {}  # the SQL for a function, with its arguments as {0}, {1}…

    def visit_function(self, func: Any, *args: Any, **kw: Any) -> str:
        if template := self.functions.get(func.name):
            kw.pop("add_to_result_map", None)
            return template.format(*(self.process(clause, **kw) for clause in func.clauses))
        return super().visit_function(func, *args, **kw)


class _PostgresCompiler(_Compiler):
    functions = {
        # Of integers, these would be worked out in slow decimals.
        "avg": "avg(CAST({0} AS DOUBLE PRECISION))",
        "var_samp": "var_samp(CAST({0} AS DOUBLE PRECISION))",
        "lower": f"lower(({{0}}) COLLATE {UNICODE})",  # the columns' own knows only A to Z
        "md5": '(md5({0}) COLLATE "C")',
    }

    def visit_truediv_binary(self, binary: Any, operator: Any, **kw: Any) -> str:
        return (
            f"{self.process(cast(binary.left, Double), **kw)} / {self.process(binary.right, **kw)}"
        )

    def visit_not_in_op_binary(self, binary: Any, operator: Any, **kw: Any) -> str:
        """NOT IN takes quadratic time once a subquery outgrows memory. Ids are never null."""
        if not isinstance(binary.right, ScalarSelect):
            text: str = super().visit_not_in_op_binary(binary, operator, **kw)  # type: ignore[no-untyped-call]
            return text
        left, right = (self.process(side, **kw) for side in (binary.left, binary.right))
        return f"NOT EXISTS (SELECT 1 FROM {right} AS listed(item) WHERE listed.item = {left})"

    def visit_bindparam(self, bindparam: Any, **kw: Any) -> str:  # type: ignore[override]
        text: str = super().visit_bindparam(bindparam, **kw)  # type: ignore[no-untyped-call]
        is_float = isinstance(bindparam.value, float) and isinstance(bindparam.type, Float)
        return f"CAST({text} AS DOUBLE PRECISION)" if is_float else text

    def visit_unary(self, unary: Any, **kw: Any) -> str:  # type: ignore[override]
        """Nulls come last in either direction."""
        placed = unary.modifier in (operators.nulls_first_op, operators.nulls_last_op)
        is_bare_desc = unary.modifier is operators.desc_op and not kw.pop("nulls_placed", False)
        kw |= {"nulls_placed": True} if placed else {}
        text: str = super().visit_unary(unary, **kw)  # type: ignore[no-untyped-call]
        return f"{text} NULLS LAST" if is_bare_desc else text


class _ClickHouseCompiler(_Compiler):
    functions = {
        "bool_and": "min({0})",
        "bool_or": "max({0})",
        "lower": "lowerUTF8({0})",
        "md5": "lower(hex(MD5({0})))",
        "strpos": "positionUTF8({0}, {1})",
        "substr": "substringUTF8({0}, {1})",
        "var_samp": "if(count({0}) > 1, varSampStable({0}), NULL)",
    }


class _PostgresDialect(_Dialect):
    statement_compiler = _PostgresCompiler


class _ClickHouseDialect(_Dialect):
    statement_compiler = _ClickHouseCompiler
    supports_simple_order_by_label = False  # it would take the name for the column of that name


DUCKDB = _Dialect(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]
POSTGRES = _PostgresDialect(paramstyle="pyformat")  # type: ignore[no-untyped-call]
CLICKHOUSE = _ClickHouseDialect(paramstyle="pyformat")  # type: ignore[no-untyped-call]
