package dev.duroc.sql.parse;

import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The files that a query names by their paths, as in {@code FROM 'logs/*.csv'}. Calcite is shown a
 * table whose name is the path in single quotes, and whose alias is the file's name.
 */
public final class FromClausePaths {
  private static final String[] IN_FROM = {
    "JOIN",
    "INNER",
    "LEFT",
    "RIGHT",
    "FULL",
    "CROSS",
    "NATURAL",
    "ON",
    "USING",
    "LATERAL",
    "TABLESAMPLE"
  };

  /** How far the text inside one pair of parentheses has come. */
  private enum Place {
    ELSEWHERE,
    SELECT,
    FROM
  }

  private final Set<SqlToken> paths = new HashSet<>();
  private final Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The qualifiers before the names of tables, in order. */
  private final Set<SqlToken> databases = new LinkedHashSet<>();

  FromClausePaths(Span statement) {
    Deque<Place> places = new ArrayDeque<>(List.of(Place.ELSEWHERE));
    for (SqlTokenStream tokens = new SqlTokenStream(statement); !tokens.atEnd(); ) {
      boolean startsItem =
          places.peek() == Place.FROM
              && tokens.peek(-1).is("FROM", "JOIN", ",", "(")
              && !isComparison(tokens, -1);
      boolean isFrom = tokens.peek().is("FROM") && !isComparison(tokens, 0);
      SqlToken token = tokens.next();
      if (token.type() == SqlToken.Type.STRING && startsItem) {
        add(token);
      } else if (startsItem && token.isName() && tokens.peek().is(".") && isTable(tokens)) {
        addDatabase(token, tokens.peek(1).unquoted());
      } else if (token.is("(", "[")) {
        places.push(startsItem ? Place.FROM : Place.ELSEWHERE);
      } else if (token.is(")", "]") && places.size() > 1) {
        places.pop();
      } else if (token.is(ClauseSpans.AFTER_FROM) || (isFrom && places.peek() == Place.SELECT)) {
        places.pop();
        places.push(token.is("SELECT") ? Place.SELECT : isFrom ? Place.FROM : Place.ELSEWHERE);
      }
    }
  }

  /** The name of the table that a token would stand for in FROM. */
  public static String nameOf(SqlToken token) {
    return token.type() == SqlToken.Type.STRING
        ? Catalog.nameForPath(token.unquoted())
        : token.unquoted();
  }

  /** Fails if a table's name has a qualifier that is not the data directory. */
  public void requireKnownSchemas() {
    databases.forEach(QualifiedNames::requireDataDirectory);
  }

  /** The names of the tables that stand for them. */
  public List<String> tableNames() {
    return paths.stream().map(FromClausePaths::nameOf).distinct().toList();
  }

  /** Whether a path goes by this name, unless it is given another. */
  public boolean hasStem(String name) {
    return paths.stream().anyMatch(path -> stem(path.unquoted()).equalsIgnoreCase(name));
  }

  private static String stem(String path) {
    return path.replaceAll("/+$", "").replaceAll(".*/|(?<=.)\\..*", "");
  }

  /** If a path or a database comes next, takes it and gives the text for the parser. */
  Optional<String> respell(SqlTokenStream tokens) {
    if (databases.contains(tokens.peek())) {
      tokens.next();
      return Optional.of(Catalog.SCHEMA);
    } else if (!paths.contains(tokens.peek())) {
      return Optional.empty();
    }
    String path = tokens.next().unquoted();
    SqlToken next = tokens.peek();
    String stem = stem(path);
    boolean aliased = next.isName() && !next.is(ClauseSpans.AFTER_FROM) && !next.is(IN_FROM);
    return Optional.of(
        Quoting.identifier(Catalog.nameForPath(path))
            + (aliased || stem.isEmpty() ? "" : " AS " + Quoting.identifier(stem)));
  }

  /** Calcite finds tables by name in any case, and so could not tell two such paths apart. */
  private void add(SqlToken path) {
    String name = path.unquoted();
    if (!spellings.computeIfAbsent(name, first -> name).equals(name)) {
      throw Diagnostic.unsupported("reading two paths that differ only in case")
          .at(path.span())
          .toException();
    }
    paths.add(path);
  }

  /** Whether the point that comes next is followed by a table, and not by a file's extension. */
  private static boolean isTable(SqlTokenStream tokens) {
    return tokens.peek(1).isName()
        && !tokens.peek(1).is("csv", "tsv", "txt", "tbl", "json", "jsonl", "ndjson")
        && !tokens.peek(2).is(".", "(");
  }

  private void addDatabase(SqlToken database, String table) {
    String name = database.unquoted();
    if (name.equalsIgnoreCase(Catalog.INFORMATION_SCHEMA)) {
      if (!table.matches("(?i)tables|columns")) {
        throw Diagnostic.unsupported("`" + name + "." + table + "`")
            .at(database.span())
            .fix("there are `tables` and `columns`; see also SHOW KEYS and SHOW CREATE TABLE")
            .toException();
      }
      return;
    }
    databases.add(database);
  }

  private static boolean isComparison(SqlTokenStream tokens, int from) {
    return tokens.peek(from - 1).is("DISTINCT") && tokens.peek(from - 2).is("IS", "NOT");
  }
}
