package dev.duroc.sql.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Detects recursive WITH queries and derives their row types. In PostgreSQL the non-recursive
 * branch determines the types, and must be cast if the recursive branch is wider. Here the types
 * widen automatically, since users do not choose the types of their files' columns.
 */
public final class RecursiveCtes {
  private final RelDataTypeFactory types;

  /** The row type derived so far for each query, keyed by the span of its declared name. */
  private final Map<Span, RelDataType> rowTypes = new HashMap<>();

  private boolean widened;

  public RecursiveCtes(RelDataTypeFactory types) {
    this.types = types;
  }

  /** Keeps a query marked as recursive only if it refers to itself, and then checks its form. */
  static void prepare(SqlWithItem item, ParsedSql parsed) {
    if (!item.recursive.booleanValue()) {
      return;
    }
    boolean recursive = WithNames.references(item.query, item) > 0;
    item.recursive = SqlLiteral.createBoolean(recursive, item.getParserPosition());
    if (recursive
        && !(body(item) instanceof SqlCall union
            && union.getKind() == SqlKind.UNION
            && WithNames.references(union.operand(0), item) == 0
            && WithNames.references(union.operand(1), item) == 1)) {
      String name = item.name.getSimple();
      throw Diagnostic.error(
              ErrorCode.SYNTAX, "`" + name + "` does not have the form of a recursive query")
          .at(parsed.span(item.name))
          .because(
              "it must be a UNION that names `"
                  + name
                  + "` just once, in its last part, and has no ORDER BY or LIMIT")
          .fix(
              "write `"
                  + name
                  + " AS (SELECT first rows UNION ALL SELECT next rows FROM "
                  + name
                  + ")`")
          .toException();
    }
  }

  /** The UNION of a recursive query. */
  public static SqlNode body(SqlWithItem item) {
    SqlNode query = item.query;
    while (query instanceof SqlWith with) {
      query = with.body;
    }
    return query;
  }

  public RelDataType rowType(Span query) {
    return requireNonNull(rowTypes.get(query));
  }

  /**
   * Widens a query's row type to include the row type of one of its parts, and returns the result.
   */
  public RelDataType widen(Span query, RelDataType part) {
    RelDataType before = rowTypes.getOrDefault(query, relax(part));
    RelDataType wider =
        relax(Objects.requireNonNullElse(types.leastRestrictive(List.of(before, part)), part));
    widened |= !wider.equals(before);
    rowTypes.put(query, wider);
    return wider;
  }

  /**
   * Whether any type has widened since the last call, in which case the query must be validated
   * again.
   */
  public boolean takeWidened() {
    boolean result = widened;
    widened = false;
    return result;
  }

  private RelDataType relax(RelDataType type) {
    RelDataType relaxed = type;
    if (type.isStruct()) {
      return types.createStructType(
          Lists.transform(RelOptUtil.getFieldTypeList(type), this::relax), type.getFieldNames());
    } else if (type.getComponentType() != null) {
      relaxed = types.createArrayType(relax(type.getComponentType()), -1);
    } else if (SqlTypeUtil.isCharacter(type)) {
      relaxed = types.createSqlType(SqlTypeName.VARCHAR);
    } else if (SqlTypeUtil.isDecimal(type)) {
      relaxed = DurocTypeSystem.unconstrainedDecimal(types);
    }
    return types.createTypeWithNullability(relaxed, true);
  }
}
