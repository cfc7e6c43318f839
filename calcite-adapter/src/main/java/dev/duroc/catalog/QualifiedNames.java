package dev.duroc.catalog;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The parts of a table's name: {@code [[database.]schema.]table}. */
public final class QualifiedNames {
  private static final Pattern DATA_DIRECTORY = Pattern.compile("(?i)public|default|duroc");
  private static final Pattern SYSTEM_SCHEMA =
      Pattern.compile("(?i)information_schema|pg_catalog|pg_temp");
  private static final Pattern QUALIFIED = Pattern.compile("(\\w+\\.){1,2}[^.]+");

  private QualifiedNames() {}

  /** Whether a schema's or a database's name means the data directory itself. */
  public static boolean isDataDirectory(String name) {
    return DATA_DIRECTORY.matcher(name).matches();
  }

  /** Whether no subfolder can be the schema of that name. */
  public static boolean isReserved(String name) {
    return isDataDirectory(name) || SYSTEM_SCHEMA.matcher(name).matches();
  }

  /** The schema that a name's qualifiers mean. Another database's is no schema's name. */
  public static Optional<String> schemaOf(List<String> qualifiers) {
    boolean namesDatabase =
        qualifiers.size() == 2 && qualifiers.get(0).equalsIgnoreCase(Catalog.DATABASE);
    return qualifiers.isEmpty()
        ? Optional.empty()
        : Optional.of(namesDatabase ? qualifiers.get(1) : String.join(".", qualifiers));
  }

  /** Splits a name that is given as a string, as HCatLoader's is. */
  public static List<String> split(String name) {
    return QUALIFIED.matcher(name).matches() ? Splitter.on('.').splitToList(name) : List.of(name);
  }
}
