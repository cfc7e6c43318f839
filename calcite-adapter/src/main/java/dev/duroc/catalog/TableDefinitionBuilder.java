package dev.duroc.catalog;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Collation;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.Identifiers;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TableSyntax.Element;
import dev.duroc.sqlparser.tree.TypeSyntax;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TypeNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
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
  private final List<Element> elements = new ArrayList<>();
  private final Map<String, Span> defaults = new HashMap<>();
  private final Set<String> serials = new HashSet<>();
  private @Nullable Long firstSerial;
  private @Nullable Diagnostic unwritable;

  TableDefinitionBuilder(SqlToken name, TableSyntax table) {
    this.name = name;
    this.body = table.span();
    table.elements().forEach(this::add);
    this.options = new TableOptions(table.options());
  }

  /** Applies an ALTER TABLE of {@code schema.sql}, which may only add to the definition. */
  void alter(SqlStatement.AlterTable alter) {
    for (Alteration action : alter.actions()) {
      if (action instanceof Alteration.Add add) {
        add.additions().elements().forEach(this::add);
      } else {
        throw CatalogErrors.notAnAddition(alter.table().last());
      }
    }
  }

  TableDefinition build() {
    List<TableSyntax.Constraint> constraints = constraints();
    Table.Keys keys = keysOf(constraints);
    List<String> key = keys.primary();
    Set<String> notNull = Set.copyOf(asDeclared(List.copyOf(required)));
    List<Table.Column> built = new ArrayList<>();
    for (TableSyntax.Column column : columns) {
      String columnName = column.name().unquoted();
      boolean nullable = !notNull.contains(columnName) && !key.contains(columnName);
      built.add(
          new Table.Column(
              columnName,
              types.get(built.size()).withCollation(collationOf(column)),
              nullable,
              built.size(),
              column.name().span()));
    }
    return new TableDefinition(
        name.unquoted(),
        name.span(),
        body,
        List.copyOf(built),
        keys,
        NamedConstraint.name(
            name.unquoted(), Lists.transform(built, Table.Column::name), constraints),
        List.copyOf(elements),
        options.delimiter(),
        options.location(),
        new TableStorage(options.format(), asDeclared(options.partitionKeys())),
        options.properties(),
        Map.copyOf(defaults),
        Set.copyOf(serials),
        requireNonNullElse(firstSerial, options.firstSerial()),
        Stream.of(
                options.unsupported(),
                checkPartitionKeys(built),
                checkNestedKeys(built, constraints))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null),
        unwritable);
  }

  private @Nullable Diagnostic checkPartitionKeys(List<Table.Column> built) {
    List<Table.Column> remaining = new ArrayList<>(built);
    for (String key : asDeclared(options.partitionKeys())) {
      if (!remaining.removeIf(
          column -> column.name().equals(key) && column.type().nested() == null)) {
        return CatalogErrors.badPartitionKey(
            key, "it must be named once, and be a column of a simple type", name.span());
      } else if (remaining.isEmpty()) {
        return CatalogErrors.badPartitionKey(
            key, "the files would have no column left", name.span());
      } else if (FileNames.isHidden(key)) {
        return CatalogErrors.badPartitionKey(
            key, "a folder whose name starts so is skipped", name.span());
      }
    }
    return null;
  }

  private @Nullable Diagnostic checkNestedKeys(
      List<Table.Column> built, List<TableSyntax.Constraint> constraints) {
    for (Table.Column column : built) {
      if (column.type().nested() instanceof NestedColumnType
          && Streams.stream(Iterables.filter(constraints, TableSyntax.Key.class))
              .anyMatch(key -> namesOf(key.columns()).contains(column.name()))) {
        return Diagnostic.unsupported("a key of a nested type").at(column.span());
      }
    }
    return null;
  }

  private @Nullable Collation collationOf(TableSyntax.Column column) {
    Dialect dialect = column.name().span().dialect();
    if (!dialect.has(Feature.COLLATIONS)) {
      return null;
    }
    TableSyntax.Text declared =
        column.collation() == null ? options.collation() : column.collation();
    return Optional.ofNullable(declared)
        .flatMap(text -> Collation.ofColumn(text.value(), dialect))
        .orElse(dialect.collation());
  }

  /** The constraints, in which the columns of several primary keys are one key. */
  private List<TableSyntax.Constraint> constraints() {
    List<TableSyntax.Constraint> constraints =
        Lists.newArrayList(Iterables.filter(elements, TableSyntax.Constraint.class));
    List<TableSyntax.Key> primary = keys(constraints).filter(TableSyntax.Key::primary).toList();
    if (primary.size() > 1) {
      constraints.removeAll(primary);
      constraints.add(
          0,
          new TableSyntax.Key(
              primary.get(0).attributes(),
              /* primary= */ true,
              primary.stream().flatMap(key -> key.parts().stream()).toList(),
              null,
              /* nullsDistinct= */ true));
    }
    return constraints;
  }

  /** The keys that hold for all rows, and consist of plain columns. */
  private Table.Keys keysOf(List<TableSyntax.Constraint> constraints) {
    List<String> primary = List.of();
    List<List<String>> unique = new ArrayList<>();
    for (TableSyntax.Key key : keys(constraints).filter(TableSyntax.Key::isPlain).toList()) {
      List<String> names = namesOf(key.columns());
      if (key.primary()) {
        primary = names;
      } else {
        unique.add(names);
      }
    }
    List<Table.ForeignKey> foreign =
        Streams.stream(Iterables.filter(constraints, TableSyntax.ForeignKey.class))
            .map(
                key ->
                    new Table.ForeignKey(
                        namesOf(key.columns()),
                        key.table().unquoted(),
                        key.referenced().stream().map(SqlToken::unquoted).toList()))
            .toList();
    return new Table.Keys(primary, List.copyOf(unique), foreign);
  }

  private static Stream<TableSyntax.Key> keys(List<TableSyntax.Constraint> constraints) {
    return Streams.stream(Iterables.filter(constraints, TableSyntax.Key.class));
  }

  private List<String> namesOf(List<SqlToken> written) {
    return asDeclared(Lists.transform(written, SqlToken::unquoted));
  }

  void add(Element element) {
    elements.add(element);
    if (element instanceof TableSyntax.Column column) {
      addColumn(column);
    } else if (element instanceof TableSyntax.NotNull constraint) {
      required.add(constraint.column().unquoted());
    } else if (element instanceof TableSyntax.ColumnDefault value) {
      defaults.put(namesOf(List.of(value.column())).get(0), value.value());
    } else if (element instanceof TableSyntax.Identity identity) {
      addIdentity(identity);
    } else if (element instanceof TableSyntax.Generated generated) {
      unwritable =
          Diagnostic.unsupported("writing to a table with a generated column")
              .at(generated.column().span())
              .fix("leave the column out, and compute it in a view");
    } else if (element instanceof TableSyntax.ForeignKey key && key.unsupported() != null) {
      unwritable =
          Diagnostic.unsupported("`" + key.unsupported().text() + "` in a foreign key")
              .at(key.unsupported());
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
    types.add(typeOf(column.type()));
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

  private static ColumnType typeOf(TypeSyntax type) {
    if (type.members().isEmpty()) {
      // As in PostgreSQL, the number of dimensions is not part of the type.
      return type.dimensions() > 0 ? scalarTypeOf(type).array() : scalarTypeOf(type);
    }
    List<DataType.Field> members =
        type.members().stream()
            .map(member -> new DataType.Field(member.name(), typeOf(member.type()).dataType()))
            .toList();
    if (type.name().equals("MAP") && members.get(0).type().kind() != DataType.Kind.TEXT) {
      throw Diagnostic.unsupported("a map whose keys are not text")
          .at(type.members().get(0).type().span())
          .fix("declare them TEXT, as which keys of any simple type are read")
          .toException();
    }
    return ColumnType.of(
        switch (type.name()) {
          case "ARRAY" -> DataType.list(members.get(0).type());
          case "MAP" -> DataType.map(members.get(1).type());
          default -> DataType.struct(members);
        });
  }

  /** Only the sizes of text, decimals and times apply to a column. */
  private static ColumnType scalarTypeOf(TypeSyntax type) {
    if (type.name().equalsIgnoreCase("ENUM")) {
      return ColumnType.of(SqlTypeName.VARCHAR)
          .withMembers(
              SqlLexer.tokenize(type.span()).stream()
                  .filter(token -> token.type() == SqlToken.Type.STRING)
                  .map(SqlToken::unquoted)
                  .collect(toImmutableList()));
    } else if (type.name().equalsIgnoreCase("TINYTEXT")) {
      return ColumnType.of(SqlTypeName.VARCHAR);
    } else if (type.name().equalsIgnoreCase("YEAR")) {
      return ColumnType.of(SqlTypeName.SMALLINT);
    }
    try {
      SqlType entry = TypeNames.declare(type.name(), List.of()).type();
      boolean sized =
          entry == BasicType.TEXT || entry == BasicType.DECIMAL || entry instanceof TemporalType;
      ColumnType column = ColumnType.of(entry.withModifiers(sized ? type.modifiers() : List.of()));
      return type.isPadded() ? column.padded() : column;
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
