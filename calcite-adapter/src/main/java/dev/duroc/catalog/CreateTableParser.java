package dev.duroc.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqltype.DeclaredType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlValueParser;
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

/** Parses one CREATE TABLE statement, and then any ALTER TABLE statements that add to it. */
final class CreateTableParser {
  private static final String[] DEFAULT_TERMINATORS = {
    ",",
    "NOT",
    "NULL",
    "PRIMARY",
    "UNIQUE",
    "REFERENCES",
    "CHECK",
    "CONSTRAINT",
    "COMMENT",
    "ON",
    "COLLATE"
  };

  private final SqlToken name;
  private final SqlTokenStream tokens;
  private final Span body;
  private final List<Table.Column> columns = new ArrayList<>();
  private final List<String> primaryKey = new ArrayList<>();
  private final List<List<String>> uniqueKeys = new ArrayList<>();
  private final List<Table.ForeignKey> foreignKeys = new ArrayList<>();
  private final TableOptionsParser options;
  private final Map<String, Span> defaults = new HashMap<>();
  private final Set<String> serials = new HashSet<>();
  private @Nullable Long firstSerial;
  private @Nullable Diagnostic unwritable;

  /** Parses the rest of the statement, after the table's name. */
  CreateTableParser(SqlToken name, SqlTokenStream tokens) {
    this.name = name;
    this.tokens = tokens;
    Span start = tokens.peek().span();
    tokens.expect("(");
    do {
      element();
    } while (tokens.accept(",") && !tokens.peek().is(")"));
    tokens.expect(")");
    options = new TableOptionsParser(tokens);
    body = start.to(tokens.peek(-1).span());
  }

  void alter() {
    if (tokens.accept("OWNER", "TO")) {
      skipElement();
      return;
    } else if (tokens.accept("ALTER", "COLUMN")) {
      // This is how pg_dump declares a SERIAL or an IDENTITY.
      serials.addAll(asDeclared(List.of(tokens.name().unquoted())));
      if (!tokens.accept("SET", "DEFAULT", "NEXTVAL") && !tokens.accept("ADD", "GENERATED")) {
        throw tokens.expected("`SET DEFAULT nextval` or `ADD GENERATED`");
      }
      skipElement();
      return;
    }
    do {
      tokens.expect("ADD");
      tokens.accept("COLUMN");
      boolean several = tokens.accept("COLUMNS", "(") || tokens.accept("(");
      do {
        element();
      } while (several && tokens.accept(","));
      if (several) {
        tokens.expect(")");
      }
    } while (tokens.accept(","));
  }

  TableDefinition definition() {
    List<String> key = asDeclared(primaryKey);
    return new TableDefinition(
        name.unquoted(),
        name.span(),
        body,
        columns.stream()
            .map(
                c ->
                    new Table.Column(
                        c.name(),
                        c.type(),
                        c.nullable() && !key.contains(c.name()),
                        c.position(),
                        c.span()))
            .toList(),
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

  private void element() {
    if (tokens.accept("CONSTRAINT")) {
      tokens.next();
    }
    if (tokens.accept("PRIMARY", "KEY")) {
      primaryKey.addAll(nameList());
    } else if (tokens.accept("FOREIGN", "KEY")) {
      List<String> referencing = asDeclared(nameList());
      tokens.expect("REFERENCES");
      reference(referencing);
    } else if (tokens.accept("UNIQUE")) {
      uniqueKeys.add(asDeclared(nameList()));
    } else if (!tokens.peek().is("CHECK") && !atIndex()) {
      column();
    }
    skipElement();
  }

  /**
   * Whether MySQL's {@code KEY name (columns)} comes next, as opposed to a column named {@code
   * key}.
   */
  private boolean atIndex() {
    return tokens.peek().is("KEY", "INDEX") && TypeNames.find(tokens.peek(1).text()).isEmpty();
  }

  private void column() {
    SqlToken column = tokens.name();
    List<String> thisColumn = List.of(column.unquoted());
    if (columns.stream().anyMatch(other -> other.name().equalsIgnoreCase(column.unquoted()))) {
      throw CatalogErrors.declaredTwice("column", column);
    }
    if (tokens.peek().is("SERIAL", "SMALLSERIAL", "BIGSERIAL")) {
      serials.addAll(thisColumn);
    }
    ColumnType type = type();
    boolean nullable = true;
    while (!atEndOfElement()) {
      if (tokens.accept("NOT", "NULL")) {
        nullable = false;
      } else if (tokens.accept("PRIMARY", "KEY")) {
        primaryKey.addAll(thisColumn);
      } else if (tokens.accept("UNIQUE")) {
        uniqueKeys.add(thisColumn);
      } else if (tokens.accept("REFERENCES")) {
        reference(thisColumn);
      } else if (tokens.peek().is("AUTO_INCREMENT", "AUTOINCREMENT", "IDENTITY", "NEXTVAL")) {
        serials.addAll(thisColumn);
        if (tokens.next().is("IDENTITY") && tokens.accept("(")) {
          identity();
        }
      } else if (tokens.peek().is("AS") && tokens.peek(1).is("(")) {
        unwritable =
            Diagnostic.unsupported("writing to a table with a generated column")
                .at(column.span())
                .fix("leave the column out, and compute it in a view");
        tokens.next();
      } else if (tokens.peek().is("DEFAULT")
          && !tokens.peek(-1).is("SET", "BY")
          && !tokens.peek(1).is("NULL", "NEXTVAL")) {
        tokens.next();
        defaults.put(column.unquoted(), tokens.upTo("a value", DEFAULT_TERMINATORS));
      } else if (tokens.peek(1).isName()
          && TypeNames.find(tokens.peek(1).text()).isPresent()
          && !tokens.peek().is("DEFAULT", "::", "CONSTRAINT", "CHARACTER", "AS")
          && !tokens.peek(1).is("CHARACTER", "SIGNED")) {
        throw tokens.expected("`,` before the next column");
      } else {
        tokens.skip();
      }
    }
    columns.add(new Table.Column(column.unquoted(), type, nullable, columns.size(), column.span()));
  }

  /** Parses the rest of {@code IDENTITY(100, 1)} or {@code IDENTITY (START WITH 100)}. */
  private void identity() {
    while (!tokens.atEnd() && !tokens.accept(")")) {
      SqlToken before = tokens.peek(-1);
      SqlToken value = tokens.next();
      Long number = Longs.tryParse(value.text());
      if (number != null && before.is("(", "START", "WITH")) {
        firstSerial = number;
      } else if (value.is("-")
          || (number != null && number != 1 && before.is(",", "INCREMENT", "BY"))) {
        unwritable =
            Diagnostic.unsupported("an identity that does not count up by 1")
                .at(value.span())
                .fix("leave the step out, or give each row its number");
      }
    }
  }

  private ColumnType type() {
    SqlToken word = tokens.expect(SqlToken.Type.WORD, "a type");
    if (word.is("ENUM", "TINYTEXT")) {
      return new ColumnType(SqlTypeName.VARCHAR, ColumnType.UNLIMITED, 0, false);
    } else if (word.is("YEAR")) {
      return ColumnType.of(SqlTypeName.SMALLINT);
    }
    SqlType entry =
        TypeNames.find(word.text())
            .orElseThrow(() -> TypeNames.unknown(word.text()).at(word.span()).toException());
    if (entry == TemporalType.TIMESTAMP && tokens.accept("WITH", "TIME", "ZONE")) {
      entry = TemporalType.TIMESTAMPTZ;
    }
    SqlTypeName type = entry.typeName();
    tokens.accept(type == SqlTypeName.DOUBLE ? "PRECISION" : "VARYING");
    int precision = ColumnType.UNLIMITED;
    int scale = 0;
    if ((type == SqlTypeName.DECIMAL || type == SqlTypeName.VARCHAR)
        && !tokens.accept("(", "MAX", ")")
        && tokens.accept("(")) {
      precision = size(1, Integer.MAX_VALUE);
      scale = tokens.accept(",") ? size(0, precision) : 0;
      tokens.expect(")");
    }
    return ColumnType.of(new DeclaredType(entry, precision, scale));
  }

  private int size(int min, int max) {
    if (SqlValueParser.read(tokens.peek().text(), SqlTypeName.INTEGER) instanceof Integer size
        && size >= min
        && size <= max) {
      tokens.next();
      return size;
    }
    throw tokens.expected("an integer from " + min + " to " + max);
  }

  private void reference(List<String> referencing) {
    String table = tokens.qualifiedName().unquoted();
    List<String> referenced = tokens.peek().is("(") ? nameList() : List.of();
    foreignKeys.add(new Table.ForeignKey(referencing, table, referenced));
  }

  /**
   * Parses the next parenthesised list of names, skipping the key's own name if one precedes it.
   */
  private List<String> nameList() {
    while (tokens.peek().isName()) {
      tokens.next();
    }
    tokens.expect("(");
    List<String> names = new ArrayList<>();
    do {
      names.add(tokens.name().unquoted());
      skipElement();
    } while (tokens.accept(","));
    tokens.expect(")");
    return List.copyOf(names);
  }

  /** Returns the names in the case in which their columns were declared. */
  private List<String> asDeclared(List<String> names) {
    return names.stream()
        .map(
            n ->
                columns.stream()
                    .map(Table.Column::name)
                    .filter(n::equalsIgnoreCase)
                    .findFirst()
                    .orElse(n))
        .toList();
  }

  private void skipElement() {
    while (!atEndOfElement()) {
      tokens.skip();
    }
  }

  private boolean atEndOfElement() {
    return tokens.atEnd() || tokens.peek().is(",", ")", ";");
  }
}
