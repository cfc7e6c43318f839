package dev.duroc.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import dev.duroc.algebra.BinaryFormat;
import dev.duroc.catalog.sniffer.ReadOption;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableSyntax.Option;
import dev.duroc.sqlparser.tree.TableSyntax.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/**
 * The clauses that follow the columns in CREATE TABLE. Each clause is applied, or ignored because
 * it cannot affect the rows, or recorded as {@link #unsupported}.
 */
public final class TableOptions {
  private static final char HIVE_DELIMITER = '\u0001';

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

  private final Map<String, TableDefinition.Property> properties = new LinkedHashMap<>();
  private @Nullable Character delimiter;
  private @Nullable String location;
  private @Nullable Text collation;
  private @Nullable BinaryFormat format;
  private final List<String> partitionKeys = new ArrayList<>();
  private long firstSerial = 1;
  private @Nullable Diagnostic unsupported;

  TableOptions(List<Option> options) {
    options.forEach(this::apply);
  }

  /** The field delimiter of INSERT OVERWRITE DIRECTORY, which can have no other option. */
  public static char delimiterOf(SqlStatement.InsertDirectory insert) {
    TableOptions options = new TableOptions(insert.options());
    if (options.unsupported != null) {
      throw options.unsupported.toException();
    } else if (options.location != null
        || !options.properties.isEmpty()
        || options.format != null
        || !options.partitionKeys.isEmpty()) {
      throw Diagnostic.unsupported("a table's options in INSERT OVERWRITE DIRECTORY")
          .at(insert.path().span())
          .toException();
    }
    return requireNonNullElse(options.delimiter, HIVE_DELIMITER);
  }

  @Nullable Character delimiter() {
    return delimiter;
  }

  @Nullable String location() {
    return location;
  }

  @Nullable BinaryFormat format() {
    return format;
  }

  List<String> partitionKeys() {
    return partitionKeys;
  }

  /** The collation of the columns that name none. */
  @Nullable Text collation() {
    return collation;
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

  private void apply(Option option) {
    Text value = option.value();
    switch (option.kind()) {
      case FIELD_DELIMITER -> delimiter = delimiterOf(value);
      case LINE_DELIMITER -> {
        if (!value.value().matches("(\\\\r|\\r)?(\\\\n|\\n|10|\\\\012)")) {
          refuse(
              "ending lines with " + value.span().text(),
              value.span(),
              "save the file with a line break after each row");
        }
      }
      case LOCATION -> location = value.value();
      case PROPERTY -> property(option.key(), value);
      case WITH ->
          withOption(
              option.key().value().toLowerCase(Locale.ROOT),
              option.key().span(),
              value.value(),
              value.span());
      case COLLATION -> collation = value;
      case FIRST_SERIAL ->
          firstSerial = Math.max(1, requireNonNullElse(Longs.tryParse(value.value()), 1L));
      case PARTITION_KEY -> partitionKeys.add(value.value());
      case STORED_AS -> storeAs(value.value(), value.span());
      case UNKNOWN -> refuseClause(option.key());
    }
  }

  private void storeAs(String name, Span span) {
    format = BinaryFormat.named(name).orElse(null);
    if (format == null && !name.matches("(?i)csv|text(file)?")) {
      refuse("the format `" + name + "`", span, "write TEXTFILE, PARQUET, ORC or AVRO");
    }
  }

  private void refuseClause(Text word) {
    String feature = "`" + word.span().text() + "` in CREATE TABLE";
    if (word.value().matches("(?i)SERDE|ESCAPED|DEFINED|INHERITS|STORED")) {
      throw Diagnostic.unsupported(feature).at(word.span()).toException();
    }
    refuse(
        feature,
        word.span(),
        "leave the clause out, or end the statement with `;`; options for files go in TBLPROPERTIES");
  }

  private static char delimiterOf(Text literal) {
    String written = literal.value();
    String text =
        written.matches("\\\\(t|[0-7]{1,3}|u\\p{XDigit}{4})")
            ? StringEscapeUtils.unescapeJava(written)
            : written;
    if (text.length() != 1 || text.charAt(0) > Byte.MAX_VALUE || "\"\r\n".contains(text)) {
      throw CatalogErrors.badDelimiter(literal.span());
    }
    return text.charAt(0);
  }

  private void property(Text key, Text value) {
    if (UNSUPPORTED_HIVE_PROPERTY.matcher(key.value() + "=" + value.value()).matches()) {
      refuseOption(key.value(), key.span());
    }
    properties.put(
        key.value().toLowerCase(Locale.ROOT),
        new TableDefinition.Property(value.value(), key.span(), value.span()));
  }

  private void withOption(String key, Span keySpan, String value, Span valueSpan) {
    ReadOption option =
        Arrays.stream(ReadOption.values())
            .filter(candidate -> candidate.key().equals(key.replace('_', '.')))
            .findFirst()
            .orElse(TRINO_NAMES.get(key));
    if (option != null) {
      properties.put(option.key(), new TableDefinition.Property(value, keySpan, valueSpan));
    } else if (key.equals("format")) {
      storeAs(value, valueSpan);
    } else if (key.matches("(external_)?location")) {
      refuse(
          "the option `" + key + "`",
          keySpan,
          "write `LOCATION " + valueSpan.text() + "` after the columns");
    } else if (!STORAGE_PARAMETER.matcher(key).matches()) {
      refuseOption(key, keySpan);
    }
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
}
