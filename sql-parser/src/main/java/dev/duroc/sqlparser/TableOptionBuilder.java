package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;

import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NullFormatContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.OptionTokenContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PartitionedByContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PropertiesContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.StorageOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WithOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WithOptionsContext;
import dev.duroc.sqlparser.tree.TableSyntax.Option;
import dev.duroc.sqlparser.tree.TableSyntax.Option.Kind;
import dev.duroc.sqlparser.tree.TableSyntax.Text;
import java.util.ArrayList;
import java.util.List;

/** Builds the clauses after a table's columns, and skips those that cannot affect its rows. */
record TableOptionBuilder(NodeFactory nodes) {
  /** Words that only restate a default. */
  private static final String[] REDUNDANT =
      ", DEFAULT ROW FORMAT DELIMITED STRICT LOGGING NOLOGGING NOCOMPRESS GO".split(" ", -1);

  /** Other systems' storage settings, each followed by one value. */
  private static final String[] STORAGE_SETTINGS =
      """
      ENGINE TYPE CHARSET COMMENT ROW_FORMAT MAX_ROWS MIN_ROWS AVG_ROW_LENGTH PACK_KEYS
      CHECKSUM DELAY_KEY_WRITE KEY_BLOCK_SIZE STATS_PERSISTENT STATS_AUTO_RECALC STATS_SAMPLE_PAGES
      PAGE_CHECKSUM TRANSACTIONAL TABLESPACE PCTFREE PCTUSED INITRANS MAXTRANS STORAGE TEXTIMAGE_ON
      WITHOUT"""
          .split("\\s", -1);

  List<Option> options(List<TableOptionContext> written) {
    List<Option> options = new ArrayList<>();
    boolean valueFollows = false;
    for (TableOptionContext option : written) {
      SqlToken first = token(option);
      if (!(option instanceof OptionTokenContext other)) {
        options.addAll(known(option));
        valueFollows = false;
      } else if (valueFollows) {
        valueFollows = first.is("=");
      } else if (first.is(STORAGE_SETTINGS)) {
        valueFollows = other.parenthesized() == null;
      } else if (!first.is(REDUNDANT) || other.parenthesized() != null) {
        options.add(new Option(Kind.UNKNOWN, Text.of(first), Text.of(first)));
      }
    }
    return options;
  }

  private List<Option> known(TableOptionContext option) {
    if (option instanceof PropertiesContext list) {
      return list.property().stream()
          .map(
              item ->
                  new Option(Kind.PROPERTY, Text.of(token(item.key)), Text.of(token(item.content))))
          .toList();
    } else if (option instanceof WithOptionsContext list) {
      return list.withOption().stream().map(this::withOption).toList();
    } else if (option instanceof PartitionedByContext keys) {
      return keys.partitionKey().stream()
          .map(key -> new Option(Kind.PARTITION_KEY, Text.of(token(option)), Text.of(token(key))))
          .toList();
    } else if (option instanceof NullFormatContext) {
      return List.of(
          new Option(
              Kind.PROPERTY,
              new Text("serialization.null.format", token(option).span()),
              Text.of(token(option.stop))));
    } else if (option instanceof StorageOptionContext) {
      return List.of();
    }
    Kind kind =
        switch (NodeFactory.upperCase(option.start)) {
          case "FIELDS" -> Kind.FIELD_DELIMITER;
          case "LINES" -> Kind.LINE_DELIMITER;
          case "LOCATION" -> Kind.LOCATION;
          case "STORED", "USING" -> Kind.STORED_AS;
          case "COLLATE" -> Kind.COLLATION;
          default -> Kind.FIRST_SERIAL;
        };
    return List.of(new Option(kind, Text.of(token(option)), Text.of(token(option.stop))));
  }

  /** Builds {@code name [= value]}, as Trino and PostgreSQL write it. */
  private Option withOption(WithOptionContext option) {
    SettingBuilder settings = new SettingBuilder(nodes);
    Text key = settings.text(option.key);
    return new Option(
        Kind.WITH,
        key,
        option.content == null ? new Text("true", key.span()) : settings.text(option.content));
  }
}
