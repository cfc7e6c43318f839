package dev.duroc.statement;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.PrintedForm;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.TypeNames;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Generates the column definitions of a table that takes its columns from a query. */
public final class DerivedColumns {
  private static final Pattern PLAIN_NAME =
      Pattern.compile("(?i)(?!(check|constraint|primary|foreign|unique|key|index)$)[a-z]\\w*");

  private DerivedColumns() {}

  /** Returns the columns and the options, as they follow the name in CREATE TABLE. */
  public static Span body(SqlStatement.CreateTableAs create, PlannedQuery query) {
    return Span.of(
        of(query, create.columns(), create.header().name()) + create.options(), Dialect.POSTGRESQL);
  }

  /** Like {@link #body}, for a table whose decimals must have a precision and a scale. */
  public static Span bodyWithScales(SqlStatement.CreateTableAs create, PlannedQuery query) {
    return Span.of(
        of(query, create.columns(), create.header().name(), /* scales= */ true) + create.options(),
        Dialect.POSTGRESQL);
  }

  /**
   * Returns the parenthesised column definitions. The first columns have the {@code given} names.
   */
  public static String of(PlannedQuery query, List<SqlToken> given, SqlToken table) {
    return of(query, given, table, /* scales= */ false);
  }

  private static String of(
      PlannedQuery query, List<SqlToken> given, SqlToken table, boolean scales) {
    List<String> names = query.columnNamesFor(Lists.transform(given, SqlToken::unquoted), table);
    List<RelDataType> types = RelOptUtil.getFieldTypeList(query.plan().getRowType());
    List<PrintedForm> forms = query.printedForms();
    return IntStream.range(0, names.size())
        .mapToObj(
            i ->
                "  "
                    + quoted(names.get(i), names)
                    + " "
                    + charType(forms.get(i))
                        .orElseGet(() -> typeName(names.get(i), types.get(i), scales)))
        .collect(joining(",\n", "(\n", "\n)"));
  }

  /** Fails if a table could not print a column as its query does. */
  public static void requireStorable(PlannedQuery query) {
    for (PrintedForm form : query.printedForms()) {
      if (form != PrintedForm.Simple.PLAIN && charType(form).isEmpty()) {
        throw form.refusal().orAt(query.text());
      }
    }
  }

  private static Optional<String> charType(PrintedForm form) {
    return form instanceof PrintedForm.OfArray array
        ? charType(array.element()).map(element -> element + "[]")
        : form instanceof PrintedForm.Padded padded
            ? Optional.of("CHAR(" + padded.width() + ")")
            : Optional.empty();
  }

  private static String quoted(String name, List<String> all) {
    return PLAIN_NAME.matcher(name).matches()
            && all.stream().filter(name::equalsIgnoreCase).count() == 1
        ? name
        : Quoting.identifier(name);
  }

  /** Lengths and scales are omitted: those of a literal would truncate or round later rows. */
  private static String typeName(String column, RelDataType type, boolean scales) {
    RelDataType element = type.getComponentType();
    if (type.isStruct()) {
      return type.getFieldList().stream()
          .map(
              field ->
                  quoted(field.getName(), type.getFieldNames())
                      + " "
                      + typeName(column, field.getType(), scales))
          .collect(joining(", ", "STRUCT<", ">"));
    } else if (type.getValueType() != null) {
      return "MAP<TEXT, " + typeName(column, type.getValueType(), scales) + ">";
    } else if (element != null) {
      return SqlTypes.find(element).isPresent()
          ? typeName(column, element, scales) + "[]"
          : "ARRAY<" + typeName(column, element, scales) + ">";
    }
    if (scales && SqlTypeUtil.isDecimal(type)) {
      return DataType.of(type).toString();
    }
    return SqlTypes.find(type)
        .map(entry -> entry.names().get(0))
        .orElseThrow(
            () ->
                Diagnostic.unsupported("a table with a column of type " + TypeNames.of(type))
                    .because("`" + column + "` is one")
                    .fix("cast it to text or leave it out, or make a view")
                    .toException());
  }
}
