package dev.duroc.sql.rewrite;

import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.FunctionRegistry;
import dev.duroc.sqlparser.tree.SqlTrees;
import dev.duroc.sqlparser.tree.TypeSyntax;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Creates replacement syntax nodes, all at the source position of the code that they replace. */
public record SqlNodeFactory(SqlParserPos at) {
  SqlCall call(String function, SqlNode... operands) {
    return call(function, List.of(operands));
  }

  SqlCall call(String function, List<SqlNode> operands) {
    return FunctionRegistry.named(function).createCall(at, operands);
  }

  SqlNode cast(SqlNode operand, SqlTypeName type) {
    return SqlStdOperatorTable.CAST.createCall(
        at, operand, new SqlDataTypeSpec(new SqlBasicTypeNameSpec(type, at), at));
  }

  public SqlNode cast(SqlNode operand, String type) {
    return new TypeSyntax(Span.NOWHERE, type, List.of(), 0).cast(operand, at);
  }

  /** Casts to the single interval type, which Calcite sees as DAY TO SECOND. */
  SqlNode toInterval(SqlNode operand) {
    return SqlStdOperatorTable.CAST.createCall(
        at, operand, new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, at));
  }

  SqlNode caseWhen(List<SqlNode> conditions, List<SqlNode> results, SqlNode otherwise) {
    return new SqlCase(
        at, null, new SqlNodeList(conditions, at), new SqlNodeList(results, at), otherwise);
  }

  SqlSelect select(SqlNode item, @Nullable SqlNode from) {
    return SqlTrees.select(List.of(item), from, null, at);
  }

  SqlNode string(String value) {
    return SqlLiteral.createCharString(value, at);
  }

  SqlNode number(int value) {
    return SqlLiteral.createExactNumeric(Integer.toString(value), at);
  }

  /** The expression of an ORDER BY key, without its direction or null ordering. */
  public static SqlNode stripDirection(SqlNode key) {
    return key.isA(EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
        ? stripDirection(((SqlCall) key).operand(0))
        : key;
  }

  /** A simple name as PostgreSQL reads it: in lower case, unless it is quoted. */
  public static String folded(SqlIdentifier name) {
    return name.isComponentQuoted(0) ? name.getSimple() : name.getSimple().toLowerCase(Locale.ROOT);
  }

  /** The expression that a name is an alias of in a SELECT list. */
  public static Optional<SqlNode> aliased(SqlIdentifier name, SqlSelect select) {
    return select.getSelectList().stream()
        .filter(
            item ->
                item.getKind() == SqlKind.AS
                    && name.isSimple()
                    && name.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(item)))
        .map(SqlUtil::stripAs)
        .findFirst();
  }

  public static List<SqlNode> conjuncts(@Nullable SqlNode condition) {
    if (condition instanceof SqlCall call && call.getKind() == SqlKind.AND) {
      return call.getOperandList().stream()
          .flatMap(operand -> conjuncts(operand).stream())
          .toList();
    }
    return condition == null ? List.of() : List.of(condition);
  }

  static @Nullable SqlNode and(List<SqlNode> conditions) {
    return conditions.stream()
        .reduce((a, b) -> SqlStdOperatorTable.AND.createCall(a.getParserPosition(), a, b))
        .orElse(null);
  }
}
