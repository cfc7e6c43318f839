package dev.duroc.catalog;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import dev.duroc.catalog.sniffer.ReadOption;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses the clauses that follow the columns in CREATE TABLE. Each clause is applied, or ignored
 * because it cannot affect the rows, or recorded as {@link #unsupported}.
 */
final class TableOptionsParser {
  /** Words that only restate a default. */
  private static final String[] REDUNDANT = {
    ",",
    "DEFAULT",
    "ROW",
    "FORMAT",
    "DELIMITED",
    "STRICT",
    "LOGGING",
    "NOLOGGING",
    "NOCOMPRESS",
    "GO"
  };

  /** Other systems' storage settings, each followed by one value. */
  private static final String[] STORAGE_SETTINGS = {
    "ENGINE",
    "TYPE",
    "CHARSET",
    "COLLATE",
    "COMMENT",
    "ROW_FORMAT",
    "MAX_ROWS",
    "MIN_ROWS",
    "AVG_ROW_LENGTH",
    "PACK_KEYS",
    "CHECKSUM",
    "DELAY_KEY_WRITE",
    "KEY_BLOCK_SIZE",
    "STATS_PERSISTENT",
    "STATS_AUTO_RECALC",
    "STATS_SAMPLE_PAGES",
    "PAGE_CHECKSUM",
    "TRANSACTIONAL",
    "TABLESPACE",
    "PCTFREE",
    "PCTUSED",
    "INITRANS",
    "MAXTRANS",
    "STORAGE",
    "TEXTIMAGE_ON",
    "WITHOUT"
  };

  /** PostgreSQL's storage parameters. */
  private static final Pattern STORAGE_PARAMETER =
      Pattern.compile("fillfactor|oids|parallel_workers|(toast|autovacuum|vacuum)[._].*");

  /** The options whose name in Trino's WITH clause is not simply Hive's name with underscores. */
  private static final ImmutableMap<String, ReadOption> TRINO_NAMES =
      ImmutableMap.of(
          "csv_separator", ReadOption.DELIMITER,
          "textfile_field_separator", ReadOption.DELIMITER,
          "csv_quote", ReadOption.QUOTE,
          "csv_escape", ReadOption.ESCAPE,
          "null_format", ReadOption.NULL_FORMAT);

  /** Matches the properties, with their values, that would make Hive read the files differently. */
  private static final Pattern UNSUPPORTED_HIVE_PROPERTY =
      Pattern.compile(
          """
          (timestamp\\.formats | separatorchar | quotechar | escapechar)=.*
          | serialization\\.(last\\.column\\.takes\\.rest | escape\\.crlf)=true
          | line\\.delim=(?!(\\\\n|\\n)$).*
          """,
          Pattern.COMMENTS | Pattern.DOTALL | Pattern.CASE_INSENSITIVE);

  private final SqlTokenStream tokens;
  private final Map<String, TableDefinition.Property> properties = new LinkedHashMap<>();
  private @Nullable Character delimiter;
  private @Nullable String location;
  private long firstSerial = 1;
  private @Nullable Diagnostic unsupported;

  TableOptionsParser(SqlTokenStream tokens) {
    this.tokens = tokens;
    while (!tokens.atEnd()
        && !tokens.peek().is(";", "CREATE", "INSERT", "ALTER", "DROP", "LOAD", "AS", "SELECT")) {
      clause();
    }
  }

  @Nullable Character delimiter() {
    return delimiter;
  }

  @Nullable String location() {
    return location;
  }

  Map<String, TableDefinition.Property> properties() {
    return ImmutableMap.copyOf(properties);
  }

  /** The value of MySQL's {@code AUTO_INCREMENT=n}. */
  long firstSerial() {
    return firstSerial;
  }

  /**
   * The error for the first unsupported clause. It is not thrown here, so that one such table in
   * {@code schema.sql} does not hide the others.
   */
  @Nullable Diagnostic unsupported() {
    return unsupported;
  }

  private void clause() {
    SqlToken first = tokens.peek();
    if (tokens.accept("FIELDS", "TERMINATED", "BY")) {
      delimiter = TableDefinition.delimiter(tokens);
    } else if (tokens.accept("LINES", "TERMINATED", "BY")) {
      SqlToken ending = tokens.next();
      if (!ending.unquoted().matches("(\\\\r|\\r)?(\\\\n|\\n|10|\\\\012)")) {
        refuse(
            "ending lines with " + ending.text(),
            ending.span(),
            "save the file with a line break after each row");
      }
    } else if (tokens.accept("LOCATION")) {
      location = quoted("a path in quotes").unquoted();
    } else if (tokens.accept("TBLPROPERTIES")) {
      list(this::property);
    } else if (tokens.peek(1).is("(") && tokens.accept("WITH")) {
      list(this::withOption);
    } else if (tokens.accept("AUTO_INCREMENT")) {
      tokens.accept("=");
      Long number = Longs.tryParse(tokens.next().text());
      firstSerial = number == null ? 1 : Math.max(1, number);
    } else if (!skipIgnoredClause()) {
      if (first.is("PARTITIONED", "SERDE", "ESCAPED", "DEFINED", "INHERITS", "STORED")) {
        throw Diagnostic.unsupported("`" + first.text() + "` in CREATE TABLE")
            .at(first.span())
            .toException();
      }
      refuse(
          "`" + first.text() + "` in CREATE TABLE",
          first.span(),
          "leave the clause out, or end the statement with `;`; options for files go in TBLPROPERTIES");
      tokens.skip();
    }
  }

  /** Skips a clause that does not affect the rows, if one comes next. */
  private boolean skipIgnoredClause() {
    if (tokens.accept("STORED", "AS", "TEXTFILE")
        || tokens.accept("ON", "COMMIT", "PRESERVE", "ROWS")
        || tokens.accept("ON", "[", "PRIMARY", "]")
        || tokens.accept("TEXTIMAGE_ON", "[", "PRIMARY", "]")
        || Arrays.stream(REDUNDANT).anyMatch(tokens::accept)) {
      return true;
    }
    // No column holds a collection, and buckets only arrange the rows.
    boolean hasValue =
        tokens.accept("COLLECTION", "ITEMS", "TERMINATED", "BY")
            || tokens.accept("MAP", "KEYS", "TERMINATED", "BY")
            || tokens.accept("CLUSTERED", "BY")
            || tokens.accept("SORTED", "BY")
            || (tokens.peek(2).is("BUCKETS") && tokens.accept("INTO"))
            || tokens.accept("CHARACTER", "SET")
            || Arrays.stream(STORAGE_SETTINGS).anyMatch(tokens::accept);
    if (hasValue) {
      tokens.accept("=");
      tokens.skip();
      tokens.accept("BUCKETS");
    }
    return hasValue;
  }

  private void list(Runnable item) {
    tokens.expect("(");
    do {
      item.run();
    } while (tokens.accept(",") && !tokens.peek().is(")"));
    tokens.expect(")");
  }

  private void property() {
    SqlToken key = quoted("a property's name in quotes");
    tokens.expect("=");
    SqlToken value = quoted("a value in quotes");
    if (UNSUPPORTED_HIVE_PROPERTY.matcher(key.unquoted() + "=" + value.unquoted()).matches()) {
      refuseOption(key.unquoted(), key.span());
    }
    properties.put(
        key.unquoted().toLowerCase(Locale.ROOT),
        new TableDefinition.Property(value.unquoted(), key.span(), value.span()));
  }

  /** Parses {@code name [= value]}, as Trino and PostgreSQL write it. */
  private void withOption() {
    Span keySpan = tokens.upTo("the name of an option", "=", ",");
    Span valueSpan = tokens.accept("=") ? tokens.upTo("a value", ",") : keySpan;
    String key = unquoted(keySpan).toLowerCase(Locale.ROOT);
    String value = valueSpan.equals(keySpan) ? "true" : unquoted(valueSpan);
    ReadOption option =
        Arrays.stream(ReadOption.values())
            .filter(candidate -> candidate.key().equals(key.replace('_', '.')))
            .findFirst()
            .orElse(TRINO_NAMES.get(key));
    if (option != null) {
      properties.put(option.key(), new TableDefinition.Property(value, keySpan, valueSpan));
    } else if (key.equals("format")) {
      if (!value.matches("(?i)csv|text(file)?")) {
        refuse("the format `" + value + "`", valueSpan, "leave it out: tables are text");
      }
    } else if (key.matches("(external_)?location")) {
      refuse(
          "the option `" + key + "`",
          keySpan,
          "write `LOCATION " + valueSpan.text() + "` after the columns");
    } else if (!STORAGE_PARAMETER.matcher(key).matches()) {
      refuseOption(key, keySpan);
    }
  }

  private static String unquoted(Span text) {
    SqlTokenStream inside = new SqlTokenStream(text);
    SqlToken first = inside.next();
    return inside.atEnd() ? first.unquoted() : text.text();
  }

  private void refuseOption(String key, Span span) {
    String known =
        String.join(", ", Arrays.stream(ReadOption.values()).map(ReadOption::key).toList());
    refuse("the option `" + key + "`", span, "leave it out, or use one of " + known);
  }

  private void refuse(String feature, Span span, String fix) {
    if (unsupported == null) {
      unsupported = Diagnostic.unsupported(feature).at(span).fix(fix);
    }
  }

  /** Consumes a string literal. Hive also allows double quotes. */
  private SqlToken quoted(String what) {
    return tokens.peek().type() == SqlToken.Type.QUOTED_NAME
        ? tokens.next()
        : tokens.expect(SqlToken.Type.STRING, what);
  }
}
