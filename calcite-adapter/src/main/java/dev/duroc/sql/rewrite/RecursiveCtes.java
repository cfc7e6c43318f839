package dev.duroc.sql.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.parse.QueryText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Finds the WITH queries that name themselves, and settles their types. A query's first half gives
 * them in PostgreSQL, and must be cast if the second is wider. Here they widen by themselves, since
 * users do not choose the types of their files' columns.
 */
public final class RecursiveCtes {
  private final RelDataTypeFactory types;

  /** The row type of each query so far, by where its name is declared. */
  private final Map<Span, RelDataType> rowTypes = new HashMap<>();

  private boolean widened;

  public RecursiveCtes(RelDataTypeFactory types) {
    this.types = types;
  }

  /** Marks a query as recursive only if it is, and checks its shape. */
  static void prepare(SqlWithItem item, QueryText text) {
    if (!item.recursive.booleanValue()) {
      return;
    }
    boolean recursive = mentions(item.query, item) > 0;
    item.recursive = SqlLiteral.createBoolean(recursive, item.getParserPosition());
    if (recursive
        && !(body(item) instanceof SqlCall union
            && union.getKind() == SqlKind.UNION
            && mentions(union.operand(0), item) == 0
            && mentions(union.operand(1), item) == 1)) {
      String name = item.name.getSimple();
      throw Diagnostic.error(
              ErrorCode.SYNTAX, "`" + name + "` does not have the form of a recursive query")
          .at(text.span(item.name))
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

  /**
   * Counts where a query is read, and spells its name there as declared, which Calcite insists on.
   */
  private static int mentions(@Nullable SqlNode node, SqlWithItem item) {
    if (node instanceof SqlNodeList list) {
      return list.stream().mapToInt(each -> mentions(each, item)).sum();
    } else if (!(node instanceof SqlCall call)) {
      return 0;
    } else {
      int count = call.getOperandList().stream().mapToInt(operand -> mentions(operand, item)).sum();
      if (call instanceof SqlJoin join) {
        return count + names(join.getLeft(), item) + names(join.getRight(), item);
      }
      return count + (call instanceof SqlSelect select ? names(select.getFrom(), item) : 0);
    }
  }

  private static int names(@Nullable SqlNode table, SqlWithItem item) {
    if (table != null
        && SqlUtil.stripAs(table) instanceof SqlIdentifier name
        && name.isSimple()
        && name.getSimple().equalsIgnoreCase(item.name.getSimple())) {
      name.setNames(item.name.names, null);
      return 1;
    }
    return 0;
  }

  public RelDataType rowType(Span query) {
    return requireNonNull(rowTypes.get(query));
  }

  /** Makes room in a query's row type for that of one of its parts, and returns it. */
  public RelDataType widen(Span query, RelDataType part) {
    RelDataType before = rowTypes.getOrDefault(query, loosened(part));
    RelDataType wider =
        loosened(Objects.requireNonNullElse(types.leastRestrictive(List.of(before, part)), part));
    widened |= !wider.equals(before);
    rowTypes.put(query, wider);
    return wider;
  }

  /** Whether a type has widened since the last call, so that the query must be checked again. */
  public boolean takeWidened() {
    boolean result = widened;
    widened = false;
    return result;
  }

  private RelDataType loosened(RelDataType type) {
    RelDataType loose = type;
    if (type.isStruct()) {
      return types.createStructType(
          Lists.transform(RelOptUtil.getFieldTypeList(type), this::loosened), type.getFieldNames());
    } else if (type.getComponentType() != null) {
      loose = types.createArrayType(loosened(type.getComponentType()), -1);
    } else if (SqlTypeUtil.isCharacter(type)) {
      loose = types.createSqlType(SqlTypeName.VARCHAR);
    } else if (SqlTypeUtil.isDecimal(type)) {
      loose = DurocTypeSystem.unconstrainedDecimal(types);
    }
    return types.createTypeWithNullability(loose, true);
  }
}
