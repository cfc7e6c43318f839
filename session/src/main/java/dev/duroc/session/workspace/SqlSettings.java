package dev.duroc.session.workspace;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableSyntax;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * SQL's SET, RESET and SHOW. Only the time zone and the dialect can be changed. A setting that
 * would change a result keeps PostgreSQL's default, and any other is accepted so that dumps and
 * drivers can set it.
 */
public record SqlSettings(Settings settings) {
  private static final String TIME_ZONE = "timezone";

  /** A setting's one value, and a pattern for the ways to write it. */
  private record Fixed(String name, String value, String spellings) {}

  private static final List<Fixed> FIXED =
      List.of(
          new Fixed("DateStyle", "ISO, MDY", "(ISO|MDY|US)(, ?(ISO|MDY|US))?"),
          new Fixed("IntervalStyle", "postgres", "postgres"),
          new Fixed("standard_conforming_strings", "on", "on|true|1"),
          new Fixed("extra_float_digits", "1", "[123]"),
          new Fixed("bytea_output", "hex", "hex"),
          new Fixed("array_nulls", "on", "on|true|1"),
          new Fixed("transform_null_equals", "off", "off|false|0"));

  public void set(SqlStatement.Setting setting) {
    TableSyntax.Text value = setting.value();
    String name = setting.name().value();
    if (name.equals(TIME_ZONE) || (name.equals("all") && value == null)) {
      try {
        settings.setSqlTimeZone(value == null ? null : value.value());
      } catch (DurocException e) {
        throw e.orAt((value == null ? setting.name() : value).span());
      }
    }
    if (name.equals(Settings.DIALECT)) {
      if (value == null) {
        throw Diagnostic.unsupported("resetting the dialect")
            .fix("write `SET dialect 'postgresql'`")
            .toException();
      }
      settings.set(name, value.value());
    }
    Fixed fixed = find(name).orElse(null);
    if (fixed != null && value != null && !value.value().matches("(?i)" + fixed.spellings())) {
      throw Diagnostic.unsupported("setting " + fixed.name() + " to `" + value.value() + "`")
          .at(value.span())
          .because("it is always `" + fixed.value() + "`")
          .toException();
    }
  }

  /** Returns a setting's own spelling of its name, and its value. */
  public Map.Entry<String, String> show(TableSyntax.Text name) {
    if (name.value().equals(TIME_ZONE)) {
      return Map.entry("TimeZone", settings.sqlTimeZoneName());
    } else if (name.value().equals(Settings.DIALECT)) {
      return Map.entry(Settings.DIALECT, settings.dialect().flag());
    }
    return find(name.value())
        .map(fixed -> Map.entry(fixed.name(), fixed.value()))
        .orElseThrow(
            () ->
                Diagnostic.unsupported("showing `" + name.span().text() + "`")
                    .at(name.span())
                    .fix("SHOW takes TABLES, VIEWS, KEYS, COLUMNS FROM, CREATE TABLE or TIME ZONE")
                    .toException());
  }

  private static Optional<Fixed> find(String name) {
    return FIXED.stream().filter(fixed -> fixed.name().equalsIgnoreCase(name)).findFirst();
  }
}
