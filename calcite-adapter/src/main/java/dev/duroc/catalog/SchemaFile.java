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
 * The tables and views that {@code schema.sql} declares. It passes over what has no effect on them,
 * and its changes leave every other character of the text as it is.
 */
public final class SchemaFile {
  public static final String NAME = "schema.sql";
  public static final SchemaFile EMPTY = new SchemaFile(new Source(NAME, ""));

  private static final String[] HARMLESS = {
    "CREATE", "DROP", "SET", "USE", "BEGIN", "START", "COMMIT", "COMMENT", "GRANT", "PRAGMA", ";"
  };

  /** What a set-up script does to rows, which takes effect only when the file is run. */
  private static final String[] CHANGES = {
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

  /** The file's name, in the case that it has. */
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

  /** The CREATE of a table or a view, and then each ALTER, with their semicolons. */
  public List<Span> statementsOf(String name) {
    return statements.getOrDefault(name, List.of());
  }

  /** Whether the table's files are to outlive it. */
  public boolean isExternal(String name) {
    return statementsOf(name).stream()
        .anyMatch(text -> new SqlTokenStream(text).peek(1).is("EXTERNAL"));
  }

  /** Whether the file is a set-up script, whose tables have no rows until it is run. */
  boolean changesRows() {
    return changesRows;
  }

  /** The file with one more statement, which has no semicolon, at its end. */
  public SchemaFile plus(String statement) {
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

  /** The file with this CREATE in the place of all that it says of a name. */
  public SchemaFile defining(String name, String statement) {
    return statementsOf(name).isEmpty() ? plus(statement) : replacing(name, statement + ";");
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

  /** Takes a statement, and gives the name of the table or the view that it declares, if any. */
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
    } else if (tokens.peek().is(CHANGES)) {
      changesRows = true;
    } else if (!tokens.peek().is(HARMLESS)) {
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
