package dev.duroc.catalog;

import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The tables and views that {@code schema.sql} declares. Statements that do not affect them are
 * skipped, and edits preserve every other character of the text.
 */
public final class SchemaFile {
  public static final String NAME = "schema.sql";
  public static final SchemaFile EMPTY = new SchemaFile(new Source(NAME, ""));

  private static final String[] IGNORED_STATEMENTS = {
    "CREATE", "DROP", "SET", "USE", "BEGIN", "START", "COMMIT", "COMMENT", "GRANT", "PRAGMA", ";"
  };

  /**
   * The first words of a set-up script's DML statements, which take effect only when the file is
   * run.
   */
  private static final String[] DML_STATEMENTS = {
    "INSERT", "UPDATE", "DELETE", "TRUNCATE", "LOAD", "LOCK", "UNLOCK"
  };

  private final Source source;
  private final Map<String, TableDefinition> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, ViewDefinition> views = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, List<Span>> statements = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final SqlToken last;
  private boolean changesRows;

  SchemaFile(Source source) {
    this.source = source;
    SqlTokenStream tokens = new SqlTokenStream(source.whole());
    Map<String, CreateTableParser> created = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    while (!tokens.atEnd()) {
      Span start = tokens.peek().span();
      SqlToken name = statement(tokens, created);
      if (name != null) {
        tokens.accept(";");
        statements
            .computeIfAbsent(name.unquoted(), unused -> new ArrayList<>())
            .add(start.to(tokens.peek(-1).span()));
      }
    }
    last = tokens.peek(-1);
    created.forEach((name, table) -> tables.put(name, table.definition()));
  }

  /** The file's name, in its actual case. */
  public String name() {
    return source.name();
  }

  public String text() {
    return source.text();
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(statements.keySet());
  }

  public Optional<TableDefinition> table(String name) {
    return Optional.ofNullable(tables.get(name));
  }

  public Optional<ViewDefinition> view(String name) {
    return Optional.ofNullable(views.get(name));
  }

  /**
   * Returns the CREATE statement of a table or a view, followed by each ALTER, with their
   * semicolons.
   */
  public List<Span> statementsOf(String name) {
    return statements.getOrDefault(name, List.of());
  }

  /** Whether the table is EXTERNAL, so that its files outlive it. */
  public boolean isExternal(String name) {
    return statementsOf(name).stream()
        .anyMatch(text -> new SqlTokenStream(text).peek(1).is("EXTERNAL"));
  }

  /** Whether the file is a set-up script, whose tables have no rows until it is run. */
  boolean changesRows() {
    return changesRows;
  }

  /** Returns the file with a statement appended. The argument must have no semicolon. */
  public SchemaFile withStatement(String statement) {
    StringBuilder text = new StringBuilder(text());
    if (last.type() != SqlToken.Type.END && !last.is(";")) {
      text.insert(last.span().end(), ';');
    }
    String lineBreak = text().contains("\r\n") ? "\r\n" : "\n";
    if (!text.isEmpty() && text.charAt(text.length() - 1) != '\n') {
      text.append(lineBreak);
    }
    return with(text.append(statement).append(';').append(lineBreak));
  }

  /** Returns the file with this CREATE in place of all the statements about a name. */
  public SchemaFile withDefinition(String name, String statement) {
    return statementsOf(name).isEmpty()
        ? withStatement(statement)
        : replacing(name, statement + ";");
  }

  public SchemaFile without(String name) {
    return replacing(name, "");
  }

  private SchemaFile replacing(String name, String replacement) {
    StringBuilder text = new StringBuilder(text());
    List<Span> old = statementsOf(name);
    for (int i = old.size() - 1; i >= 0; i--) {
      Span statement = old.get(i);
      String put = i == 0 ? replacement : "";
      int end = statement.end();
      if (put.isEmpty() && statement.start() == statement.wholeLine().start()) {
        end += text().startsWith("\r\n", end) ? 2 : text().startsWith("\n", end) ? 1 : 0;
      }
      text.replace(statement.start(), end, put);
    }
    return with(text);
  }

  private SchemaFile with(StringBuilder text) {
    return new SchemaFile(new Source(source.name(), text.toString()));
  }

  /** Consumes a statement, and returns the name of the table or view that it declares, if any. */
  private @Nullable SqlToken statement(
      SqlTokenStream tokens, Map<String, CreateTableParser> created) {
    if (tokens.accept("CREATE", "TABLE")
        || tokens.accept("CREATE", "EXTERNAL", "TABLE")
        || tokens.accept("CREATE", "UNLOGGED", "TABLE")
        || tokens.accept("CREATE", "OR", "REPLACE", "TABLE")) {
      SqlToken name = newName("table", tokens);
      created.put(name.unquoted(), new CreateTableParser(name, tokens));
      return name;
    } else if (tokens.accept("CREATE", "VIEW")
        || tokens.accept("CREATE", "OR", "REPLACE", "VIEW")) {
      SqlToken name = newName("view", tokens);
      views.put(name.unquoted(), ViewDefinition.parse(name, tokens));
      return name;
    } else if (tokens.accept("ALTER", "TABLE")) {
      tokens.accept("ONLY");
      SqlToken name = tokens.qualifiedName();
      CreateTableParser table = created.get(name.unquoted());
      if (table != null) {
        table.alter();
        return name;
      } else if (!views.containsKey(name.unquoted())) {
        throw CatalogErrors.alteredBeforeDeclared(name);
      }
    } else if (tokens.peek().is(DML_STATEMENTS)) {
      changesRows = true;
    } else if (!tokens.peek().is(IGNORED_STATEMENTS)) {
      throw CatalogErrors.notADeclaration(tokens.peek());
    }
    while (!tokens.next().is(";") && !tokens.atEnd() && !tokens.peek().is("CREATE")) {
      // A missing semicolon must not hide the table that comes next.
    }
    return null;
  }

  private SqlToken newName(String kind, SqlTokenStream tokens) {
    tokens.accept("IF", "NOT", "EXISTS");
    SqlToken name = tokens.qualifiedName();
    if (statements.containsKey(name.unquoted())) {
      throw CatalogErrors.declaredTwice(kind, name);
    }
    return name;
  }
}
