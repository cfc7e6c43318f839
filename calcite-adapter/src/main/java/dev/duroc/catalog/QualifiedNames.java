package dev.duroc.catalog;

import static java.util.stream.Collectors.joining;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.TableName;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;

/**
 * Validates the qualifiers that may precede a table's name, all of which mean the data directory.
 * Any other qualifier is an error, since ignoring it would read, change or drop the wrong table.
 */
public final class QualifiedNames {
  private static final Pattern DATA_DIRECTORY =
      Pattern.compile("(?i)(duroc\\.)?(public|default)|duroc");

  private static final Pattern QUALIFIED = Pattern.compile("(\\w+(?:\\.\\w+)?)\\.([^.]+)");

  private QualifiedNames() {}

  /** Whether a schema, a database or {@code database.schema} is the data directory. */
  public static boolean isDataDirectory(String qualifier) {
    return DATA_DIRECTORY.matcher(qualifier).matches();
  }

  public static void requireDataDirectory(TableName table) {
    List<SqlToken> qualifiers = table.qualifiers();
    requireDataDirectory(
        qualifiers.stream().map(SqlToken::unquoted).collect(joining(".")),
        qualifiers.get(0).span().to(Util.last(qualifiers).span()));
  }

  /** Returns the last part of a name that is given as a string, as HCatLoader's is. */
  public static String table(String name, Span span) {
    Matcher parts = QUALIFIED.matcher(name);
    if (!parts.matches()) {
      return name;
    }
    requireDataDirectory(parts.group(1), span);
    return parts.group(2);
  }

  public static void requireDataDirectory(SqlToken qualifier) {
    requireDataDirectory(qualifier.unquoted(), qualifier.span());
  }

  private static void requireDataDirectory(String qualifier, Span span) {
    if (!isDataDirectory(qualifier)) {
      throw Diagnostic.error(ErrorCode.UNKNOWN_SCHEMA, "no schema named `" + qualifier + "`")
          .at(span)
          .because("the one schema is `" + Catalog.SCHEMA + "`, the data directory")
          .fix(
              "leave it out if you mean a table of this directory; a query reads another folder's"
                  + " by its path, as in `FROM 'folder/file.csv'`")
          .toException();
    }
  }
}
