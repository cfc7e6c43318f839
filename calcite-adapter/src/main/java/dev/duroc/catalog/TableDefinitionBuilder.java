package dev.duroc.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.Identifiers;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TypeSyntax;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TypeNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Builds a table's definition from its CREATE TABLE, and any ALTER TABLE that adds to it. */
final class TableDefinitionBuilder {
  private final SqlToken name;
  private final Span body;
  private final TableOptions options;
  private final List<TableSyntax.Column> columns = new ArrayList<>();
  private final List<ColumnType> types = new ArrayList<>();
  private final Set<String> required = new HashSet<>();
  private final List<String> primaryKey = new ArrayList<>();
  private final List<List<String>> uniqueKeys = new ArrayList<>();
  private final List<Table.ForeignKey> foreignKeys = new ArrayList<>();
  private final Map<String, Span> defaults = new HashMap<>();
  private final Set<String> serials = new HashSet<>();
  private @Nullable Long firstSerial;
  private @Nullable Diagnostic unwritable;

  TableDefinitionBuilder(SqlToken name, TableSyntax table) {
    this.name = name;
    this.body = table.span();
    add(table);
    this.options = new TableOptions(table.options());
  }

  void add(TableSyntax table) {
    table.elements().forEach(this::add);
  }

  TableDefinition build() {
    List<String> key = asDeclared(primaryKey);
    List<Table.Column> built = new ArrayList<>();
    for (TableSyntax.Column column : columns) {
      String columnName = column.name().unquoted();
      boolean nullable = !required.contains(columnName) && !key.contains(columnName);
      built.add(
          new Table.Column(
              columnName, types.get(built.size()), nullable, built.size(), column.name().span()));
    }
    return new TableDefinition(
        name.unquoted(),
        name.span(),
        body,
        List.copyOf(built),
        new Table.Keys(key, List.copyOf(uniqueKeys), List.copyOf(foreignKeys)),
        options.delimiter(),
        options.location(),
        options.properties(),
        Map.copyOf(defaults),
        Set.copyOf(serials),
        requireNonNullElse(firstSerial, options.firstSerial()),
        options.unsupported(),
        unwritable);
  }

  private void add(TableSyntax.Element element) {
    if (element instanceof TableSyntax.Column column) {
      addColumn(column);
    } else if (element instanceof TableSyntax.NotNull constraint) {
      required.add(constraint.column().unquoted());
    } else if (element instanceof TableSyntax.ColumnDefault value) {
      defaults.put(value.column().unquoted(), value.value());
    } else if (element instanceof TableSyntax.Identity identity) {
      addIdentity(identity);
    } else if (element instanceof TableSyntax.Generated generated) {
      unwritable =
          Diagnostic.unsupported("writing to a table with a generated column")
              .at(generated.column().span())
              .fix("leave the column out, and compute it in a view");
    } else if (element instanceof TableSyntax.ForeignKey key) {
      foreignKeys.add(
          new Table.ForeignKey(asDeclared(key.columns()), key.table(), key.referenced()));
    } else if (element instanceof TableSyntax.Key key && key.primary()) {
      primaryKey.addAll(key.columns());
    } else {
      uniqueKeys.add(asDeclared(((TableSyntax.Key) element).columns()));
    }
  }

  private void addColumn(TableSyntax.Column column) {
    String columnName = column.name().unquoted();
    if (columns.stream().anyMatch(other -> isSame(other.name(), column.name()))) {
      throw CatalogErrors.declaredTwice("column", column.name());
    }
    if (column.type().name().matches("(?i)(SMALL|BIG)?SERIAL")) {
      serials.add(columnName);
    }
    ColumnType scalar = scalarTypeOf(column.type());
    // As in PostgreSQL, the number of dimensions is not part of the type.
    types.add(column.type().dimensions() > 0 ? scalar.array() : scalar);
    columns.add(column);
    List<SqlToken> others = column.otherTokens();
    for (int i = 1; i < others.size(); i++) {
      if (TypeNames.find(others.get(i).text()).isPresent()
          && !others.get(i).is("CHARACTER", "SIGNED")
          && !others.get(i - 1).is("::", "AS")) {
        throw Diagnostic.error(ErrorCode.SYNTAX, "expected `,` before the next column")
            .at(others.get(i - 1).span())
            .because("found `" + others.get(i - 1).text() + "`")
            .toException();
      }
    }
  }

  private static boolean isSame(SqlToken one, SqlToken other) {
    return one.unquoted().equals(other.unquoted())
        || (other.type() == SqlToken.Type.WORD && one.is(other.text()));
  }

  private void addIdentity(TableSyntax.Identity identity) {
    serials.addAll(asDeclared(List.of(identity.column().unquoted())));
    firstSerial = identity.first() == null ? firstSerial : identity.first();
    if (identity.otherStep() != null) {
      unwritable =
          Diagnostic.unsupported("an identity that does not count up by 1")
              .at(identity.otherStep())
              .fix("leave the step out, or give each row its number");
    }
  }

  /** Only the sizes of text, decimals and times apply to a column. */
  private static ColumnType scalarTypeOf(TypeSyntax type) {
    if (type.name().matches("(?i)ENUM|TINYTEXT")) {
      return ColumnType.of(SqlTypeName.VARCHAR);
    } else if (type.name().equalsIgnoreCase("YEAR")) {
      return ColumnType.of(SqlTypeName.SMALLINT);
    }
    try {
      SqlType entry = TypeNames.declare(type.name(), List.of()).type();
      boolean sized =
          entry == BasicType.TEXT || entry == BasicType.DECIMAL || entry instanceof TemporalType;
      ColumnType column = ColumnType.of(entry.withModifiers(sized ? type.modifiers() : List.of()));
      return type.isPadded() ? column.withNotation(ColumnType.Notation.PADDED) : column;
    } catch (DurocException e) {
      throw e.orAt(type.span());
    }
  }

  /** Returns the names in the case in which their columns were declared. */
  private List<String> asDeclared(List<String> names) {
    List<String> declared = columns.stream().map(column -> column.name().unquoted()).toList();
    return names.stream()
        .map(
            written -> Identifiers.matching(written, declared).stream().findFirst().orElse(written))
        .toList();
  }
}
