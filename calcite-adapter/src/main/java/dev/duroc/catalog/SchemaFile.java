package dev.duroc.catalog;

import dev.duroc.diagnostic.Source;
import dev.duroc.sqltext.Token;
import dev.duroc.sqltext.Tokens;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads the tables that {@code schema.sql} declares, and passes over what has no effect on them.
 */
final class SchemaFile {
  private static final String[] HARMLESS = {
    "CREATE", "DROP", "SET", "USE", "BEGIN", "START", "COMMIT", "COMMENT", "GRANT", "PRAGMA", ";"
  };

  private SchemaFile() {}

  static List<Declaration> parse(Source source) {
    Tokens tokens = new Tokens(source.whole());
    Map<String, CreateTable> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    while (!tokens.atEnd()) {
      if (tokens.accept("CREATE", "TABLE")
          || tokens.accept("CREATE", "EXTERNAL", "TABLE")
          || tokens.accept("CREATE", "UNLOGGED", "TABLE")
          || tokens.accept("CREATE", "OR", "REPLACE", "TABLE")) {
        tokens.accept("IF", "NOT", "EXISTS");
        Token name = CreateTable.tableName(tokens);
        if (tables.put(name.unquoted(), new CreateTable(name, tokens)) != null) {
          throw TableErrors.declaredTwice("table", name);
        }
      } else if (tokens.accept("ALTER", "TABLE")) {
        tokens.accept("ONLY");
        Token name = CreateTable.tableName(tokens);
        CreateTable table = tables.get(name.unquoted());
        if (table == null) {
          throw TableErrors.alteredBeforeDeclared(name);
        }
        table.alter();
      } else if (tokens.peek().is(HARMLESS)) {
        skipStatement(tokens);
      } else {
        throw TableErrors.notADeclaration(tokens.peek());
      }
    }
    return tables.values().stream().map(CreateTable::declaration).toList();
  }

  private static void skipStatement(Tokens tokens) {
    while (!tokens.next().is(";") && !tokens.atEnd() && !tokens.peek().is("CREATE")) {
      // A missing semicolon must not hide the table that comes next.
    }
  }
}
