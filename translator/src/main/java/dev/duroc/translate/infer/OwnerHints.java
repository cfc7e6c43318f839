package dev.duroc.translate.infer;

import com.google.common.collect.ImmutableMap;
import java.util.Locale;

/** What the name of a column suggests about the table that has it. */
final class OwnerHints {
  private static final String WORKERS = "emp(loyee)?|staff|worker|professor|teacher|instructor";

  /**
   * The columns that are typical of some kinds of table, both in lower case with no underscores.
   */
  private static final ImmutableMap<String, String> TABLES_BY_COLUMN =
      ImmutableMap.of(
          "sal(ary)?|pay|bonus|comm(ission(pct)?)?|job|hiredate|mgr",
          WORKERS,
          "(first|last|middle|sur|full)name|age|gender|sex|dob|birth(date|day)|email",
          WORKERS
              + "|student|customer|client|patient|doctor|user|member|player|author|person|people",
          "loc|budget",
          "dept|department",
          "city|street(address)?|(postal|zip)code",
          "location|address(e)?",
          "price",
          "product|item|book",
          "amount",
          "transaction|payment|order|sale|purchase|invoice");

  private OwnerHints() {}

  static boolean isTypical(String column, String table) {
    return TABLES_BY_COLUMN.entrySet().stream()
        .anyMatch(
            hint ->
                letters(column).matches(hint.getKey())
                    && letters(table).matches(".*(" + hint.getValue() + ")s?\\d*"));
  }

  private static String letters(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }
}
