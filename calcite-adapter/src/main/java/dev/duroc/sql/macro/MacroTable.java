package dev.duroc.sql.macro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.io.Resources;
import dev.duroc.dialect.Dialect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/**
 * The macros of one dialect: those of the table that it includes, and its own, which replace them
 * by name.
 */
public final class MacroTable {
  private static final Pattern DEFINITION = Pattern.compile("([^(]+)\\((.*?)\\)(?: = (.+))?");
  private static final Map<Dialect, MacroTable> TABLES = new ConcurrentHashMap<>();

  private final ListMultimap<String, SqlMacro> macros;

  private MacroTable(Dialect dialect) {
    macros = read(dialect.flag());
  }

  public static MacroTable of(Dialect dialect) {
    return TABLES.computeIfAbsent(dialect, MacroTable::new);
  }

  /** The names of the functions, in order, but for those that stand for syntax or only refuse. */
  public List<String> functions() {
    return macros.keySet().stream()
        .filter(
            name ->
                name.matches("[A-Z]\\w*") && !name.matches(".*_SEPARATOR|BTRIM|STRPOS|ROWID|USER"))
        .sorted()
        .toList();
  }

  /** Every macro, with the overloads of a name in their order of preference. */
  public Collection<SqlMacro> all() {
    return macros.values();
  }

  /** The definitions that a call may have. */
  public Stream<SqlNode> bodies(SqlCall call) {
    return named(Ascii.toUpperCase(call.getOperator().getName())).stream()
        .filter(macro -> macro.takes(call.operandCount()))
        .map(SqlMacro::body);
  }

  List<SqlMacro> named(String upperCase) {
    return macros.get(upperCase);
  }

  private static ListMultimap<String, SqlMacro> read(String table) {
    ListMultimap<String, SqlMacro> included = ArrayListMultimap.create();
    ListMultimap<String, SqlMacro> macros = ArrayListMultimap.create();
    for (String line : text(table).replaceAll("\\n +", " ").lines().toList()) {
      if (line.startsWith("include ")) {
        included = read(line.substring("include ".length()));
      } else if (!line.isEmpty() && !line.startsWith("--")) {
        Matcher parts = DEFINITION.matcher(line);
        Preconditions.checkState(parts.matches(), "malformed macro: %s", line);
        for (String name : Splitter.on(' ').omitEmptyStrings().split(parts.group(1))) {
          macros.put(name, new SqlMacro(name, parts.group(2), parts.group(3)));
        }
      }
    }
    Multimaps.asMap(macros).forEach(included::replaceValues);
    return included;
  }

  private static String text(String table) {
    try {
      return Resources.toString(Resources.getResource(Dialect.class, table + ".macros"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
