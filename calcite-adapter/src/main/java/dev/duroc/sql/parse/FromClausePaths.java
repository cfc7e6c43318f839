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
 * The files that a query names by path, as in {@code FROM 'logs/*.csv'}. Calcite sees a table whose
 * name is the path in single quotes, and whose alias is the file's name.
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

  /** The current clause at one level of parentheses. */
  private enum Context {
    ELSEWHERE,
    SELECT,
    FROM
  }

  private final Set<SqlToken> paths = new HashSet<>();
  private final Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The qualifiers of table names, in order. */
  private final Set<SqlToken> databases = new LinkedHashSet<>();

  FromClausePaths(Span statement) {
    Deque<Context> contexts = new ArrayDeque<>(List.of(Context.ELSEWHERE));
    for (SqlTokenStream tokens = new SqlTokenStream(statement); !tokens.atEnd(); ) {
      boolean startsItem =
          contexts.peek() == Context.FROM
              && tokens.peek(-1).is("FROM", "JOIN", ",", "(")
              && !isDistinctFrom(tokens, -1);
      boolean isFrom = tokens.peek().is("FROM") && !isDistinctFrom(tokens, 0);
      SqlToken token = tokens.next();
      if (token.type() == SqlToken.Type.STRING && startsItem) {
        add(token);
      } else if (startsItem && token.isName() && tokens.peek().is(".") && isTable(tokens)) {
        addDatabase(token, tokens.peek(1).unquoted());
      } else if (token.is("(", "[")) {
        contexts.push(startsItem ? Context.FROM : Context.ELSEWHERE);
      } else if (token.is(")", "]") && contexts.size() > 1) {
        contexts.pop();
      } else if (token.is(ClauseSpans.AFTER_FROM)
          || (isFrom && contexts.peek() == Context.SELECT)) {
        contexts.pop();
        contexts.push(
            token.is("SELECT") ? Context.SELECT : isFrom ? Context.FROM : Context.ELSEWHERE);
      }
    }
  }

  /** The table name that a token would denote in FROM. */
  public static String nameOf(SqlToken token) {
    return token.type() == SqlToken.Type.STRING
        ? Catalog.nameForPath(token.unquoted())
        : token.unquoted();
  }

  /** Fails if a table name has a qualifier that does not refer to the data directory. */
  public void requireKnownSchemas() {
    databases.forEach(QualifiedNames::requireDataDirectory);
  }

  /** The table names that represent the paths. */
  public List<String> tableNames() {
    return paths.stream().map(FromClausePaths::nameOf).distinct().toList();
  }

  /** Whether this name is the default alias of one of the paths. */
  public boolean hasStem(String name) {
    return paths.stream().anyMatch(path -> stem(path.unquoted()).equalsIgnoreCase(name));
  }

  private static String stem(String path) {
    return path.replaceAll("/+$", "").replaceAll(".*/|(?<=.)\\..*", "");
  }

  /**
   * If the next token is a path or a database qualifier, consumes it and returns its replacement.
   */
  Optional<String> rewriteNext(SqlTokenStream tokens) {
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

  /**
   * Registers a path. Calcite matches table names case-insensitively, so paths that differ only in
   * case are rejected.
   */
  private void add(SqlToken path) {
    String name = path.unquoted();
    if (!spellings.computeIfAbsent(name, first -> name).equals(name)) {
      throw Diagnostic.unsupported("reading two paths that differ only in case")
          .at(path.span())
          .toException();
    }
    paths.add(path);
  }

  /** Whether the dot that comes next is followed by a table name, rather than a file extension. */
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

  private static boolean isDistinctFrom(SqlTokenStream tokens, int from) {
    return tokens.peek(from - 1).is("DISTINCT") && tokens.peek(from - 2).is("IS", "NOT");
  }
}
